package ledger

import (
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"

	"magmux/model/command"
	"magmux/model/event"
	"magmux/statusbar"
)

// Version returns a number that changes with each visible change of the ledger.
func (l *Ledger) Version() uint64 { return l.version }

// GetPanelSummary returns the summary that the status bar shows while the panel is hidden.
func (l *Ledger) GetPanelSummary() statusbar.PanelSummary {
	return statusbar.PanelSummary(l.panel.Summary(l.session.Now()))
}

// RefreshPanel writes the panel's view to the emulator of its pane, as a program would, so that selection
// and capture work on it. It runs only for a frame or a capture, so a hidden panel costs nothing.
func (l *Ledger) RefreshPanel() {
	const reset = ansi.ResetModeAutoWrap + ansi.ResetStyle + ansi.CursorHomePosition + ansi.EraseEntireScreen
	s := l.session
	l.panel.Hint = l.display.Keymaps().FormatHint("toggle_panel", "hides this panel.")
	view := l.panel.View(l.display.Theme(), s.Now(), s.Window().Focus())
	s.Panel().Term.Write([]byte(reset + strings.ReplaceAll(view, "\n", "\r\n")))
	l.renderedChromeVersion = s.ChromeVersion()
}

// markChanged follows any change that the panel shows. Its clocks tick only while they run and are visible.
func (l *Ledger) markChanged() {
	l.renderedChromeVersion = 0
	if w := l.session.Window(); !w.ShowsStatusBar() && !w.IsPanelShown() {
		return
	}
	l.version++
	_, isCounting := l.panel.Countdown()
	if !l.isClockTimerSet && l.display.IsAttached() && (isCounting || l.panel.HasOpenTurn()) {
		l.isClockTimerSet = true
		l.session.SetTimer(time.Second, clockDue)
	}
}

func (l *Ledger) handlePanelInput(input event.PanelInput) {
	if input.Key == "" {
		l.panel.Scroll(input.RowCount)
	} else if isCloseRequested := l.panel.HandleKey(input.Key); isCloseRequested {
		l.session.Publish(command.Invocation{Name: "quit_immediate", Origin: event.FromTerminal(input.Terminal)})
	}
	l.markChanged()
}
