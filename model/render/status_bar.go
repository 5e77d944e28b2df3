package render

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"charm.land/lipgloss/v2"

	"magmux/model/command"
	"magmux/model/layout"
	"magmux/model/session"
	"magmux/model/style"
	"magmux/model/window"
	"magmux/panes"
	"magmux/panes/agent"
	"magmux/sockapi/sanitize"
	"magmux/statusbar"
)

type drawnStatusBar struct {
	bar       statusbar.Bar
	width     int
	line      sprite
	isOnFrame bool
}

func (r *renderer) drawStatusBar() {
	c, drawn, row := r.canvas, &r.canvas.statusBar, r.window.LastRow()
	if !r.window.ShowsStatusBar() || c.isCovered(row) {
		return
	}
	bar, width := r.buildStatusBar(), row.W-r.getNoticeWidthInStatusBar()
	if width < row.W {
		bar.Hints = nil
	}
	if width != drawn.width || !reflect.DeepEqual(&bar, &drawn.bar) {
		line := r.newSprite(style.PlaceText(bar.View(*r.theme, width), row, lipgloss.Left, lipgloss.Top))
		*drawn = drawnStatusBar{bar: bar, width: width, line: line}
	}
	if !drawn.isOnFrame {
		drawn.isOnFrame = true
		drawn.line.draw(c.Frame)
		c.drawOverlayRow(row.Y)
	}
}

// getNoticeWidthInStatusBar returns the columns that the notice takes there, or 0 if it does not fit beside the mode.
func (r *renderer) getNoticeWidthInStatusBar() int {
	const padding, modeWidth = 2, len(" NORMAL  SYNC ")
	text := r.Client.Notice().Text
	width := lipgloss.Width(text) + padding
	if text != "" && r.window.ShowsStatusBar() && width <= r.window.LastRow().W-modeWidth {
		return width
	}
	return 0
}

func (r *renderer) buildStatusBar() statusbar.Bar {
	w, config := r.window, &r.Session.Config
	bar := statusbar.Bar{
		Text: r.Session.StatusText, Layout: formatLayout(w), Keys: r.Client.FormatRecentKeys(),
		Prompting: r.mode != command.Passthrough && r.mode != command.Normal,
		Alerts:    r.listAlerts(), Counts: r.countPanes(),
	}
	if config.Headless {
		bar.Session = sanitize.SanitizeLine(config.Name())
	}
	if w.IsFramed() || r.mode > command.AfterPrefix {
		bar.Chips = append(bar.Chips, r.getModeChip(r.mode))
	}
	if r.Client.IsSyncOn() {
		bar.Chips = append(bar.Chips, statusbar.Chip{Text: "SYNC", Color: r.theme.Failure})
	}
	if r.focused != nil && !w.IsFramed() {
		bar.Focus = formatFocusedPane(r.focused)
	}
	if !w.IsPanelShown() {
		bar.PanelSummary = r.Ledger.GetPanelSummary()
	}
	bar.Hints = r.listHints(bar.PanelSummary != statusbar.PanelSummary{})
	return bar
}

func (r *renderer) listAlerts() (alerts []statusbar.Chip) {
	slots := r.window.Slots()
	for i, id := range slices.Concat(slots, r.window.Floating()) {
		if mark := r.Alerts.GetAlertMark(id); mark.Text != "" {
			name := fmt.Sprint(i + 1)
			if i >= len(slots) {
				name = sanitize.SanitizeLine(r.getPane(id).Label)
			}
			alerts = append(alerts, statusbar.Chip{Text: name + mark.Text, Color: r.getToneColor(mark.Tone)})
		}
	}
	return alerts
}

func (r *renderer) countPanes() statusbar.Counts {
	slots := r.window.Slots()
	counts := statusbar.Counts{Total: len(slots), OnlyShells: len(slots) > 0}
	for _, id := range slots {
		p := r.getPane(id)
		switch status := p.Agent.Status(); {
		case p.Failed(), p.IsDoneByIdling() && status == agent.Errored:
			counts.Failed++
		case p.Exited, p.IsDoneByIdling():
			counts.Done++
		case status == agent.Blocked:
			counts.Blocked++
		case p.IsWorking():
			counts.Running++
		}
		counts.OnlyShells = counts.OnlyShells && p.Kind != panes.Command && counts.Done+counts.Failed == 0
	}
	return counts
}

// formatFocusedPane replaces the title, for which a pane of a split tree may have no border.
func formatFocusedPane(p *session.Pane) string {
	var privacyFlag string
	if p.IsPrivate() {
		privacyFlag = "[P]"
	}
	name, status := sanitize.SanitizeLine(cmp.Or(p.Label, p.Foreground.Name)), style.FormatAgentStatus(p.Agent.Status())
	return style.JoinNonEmpty(" ",
		fmt.Sprint("p", p.ID), name, p.FormatOrigin(), status.Text, privacyFlag, formatSilenceTimeout(p.SilenceTimeout))
}

// formatLayout is empty for a plain split tree. It also names the resolved layout where that differs from the chosen.
func formatLayout(w *window.Window) (text string) {
	name, _ := w.Layout()
	if w.IsFramed() {
		text = string(name)
	}
	switch slots := w.Slots(); {
	case w.IsZoomed():
		return "zoom:" + string(name)
	case w.ResolvedLayout() == layout.Monocle && len(slots) > 1:
		if name != layout.Monocle {
			text += " (no room)"
		}
		return fmt.Sprintf("%s %d/%d", text, w.GetSlotNumber(w.FindLastFocused(slots)), len(slots))
	case name == layout.Auto:
		return text + ":" + string(w.ResolvedLayout())
	}
	return text
}

// getHintedCommands returns the names of the commands that the status bar suggests in mode, the most useful first.
func getHintedCommands(mode command.Mode, hasPanelSummary bool) string {
	switch {
	case mode == command.Normal:
		return "passthrough show_help command_prompt new_pane cycle_layout"
	case mode == command.Scrolling:
		return "leave search characters line end"
	case mode == command.Selecting:
		return "yank deselect"
	case mode == command.Passthrough && hasPanelSummary:
		return "toggle_panel quit_immediate show_help focus_next scroll_page"
	}
	return "quit_immediate toggle_panel show_help focus_next scroll_page toggle_status normal_mode"
}

func (r *renderer) listHints(hasPanelSummary bool) (hints []statusbar.Hint) {
	keymaps, prefix := r.Client.Keymaps(), ""
	if r.mode == command.Passthrough {
		prefix = strings.Replace(keymaps.Prefix, "ctrl+", "^", 1) + " "
	}
	for name := range strings.FieldsSeq(getHintedCommands(r.mode, hasPanelSummary)) {
		if key, isBound := keymaps.FindKey(r.mode, name); isBound {
			hints = append(hints, statusbar.Hint{Key: prefix + key, Action: keymaps.Table.Get(name).Hint})
		}
	}
	return hints
}
