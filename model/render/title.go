package render

import (
	"fmt"
	"image/color"
	"path/filepath"
	"time"

	"magmux/model/session"
	"magmux/model/style"
	"magmux/panes"
	"magmux/panes/theme"
	"magmux/sockapi"
	"magmux/sockapi/sanitize"
	"magmux/statusbar"
)

// The priorities of the parts of a title. A narrow title drops the lowest first.
const (
	directoryPriority = iota
	silencePriority
	masterPriority
	commandPriority
	idPriority
	statePriority
	labelPriority
	flagPriority
	slotPriority
)

// A title is the input for the text above a pane.
type title struct {
	// slot counts from 1, and is 0 for a drawer or the control panel.
	slot                                    int
	id                                      sockapi.PaneID
	label, origin, program, directory       string
	alert, state                            panes.Notice
	silenceTimeout                          time.Duration
	isPanel, isMaster, isPrivate, isFocused bool
	nameColor                               color.Color
}

func (r *renderer) getTitle(p *session.Pane) title {
	w := r.window
	t := title{
		slot: w.GetSlotNumber(p.ID), id: p.ID, silenceTimeout: p.SilenceTimeout,
		label: p.Label, origin: p.FormatOrigin(), program: p.GetProgramName(), directory: p.Directory(),
		alert: r.Alerts.GetAlertMark(p.ID), state: style.FormatAgentStatus(p.Agent.Status()),
		isPanel: p.Kind == panes.Panel, isPrivate: p.IsPrivate(), isFocused: p == r.focused, nameColor: r.theme.Text,
	}
	_, options := w.Layout()
	t.isMaster = 0 < t.slot && t.slot <= options.MasterCount && w.ResolvedLayout().HasMaster() && len(w.Slots()) > 1
	if p.Failed() {
		t.state = panes.Notice{Text: fmt.Sprint("✗ failed ", p.ExitCode), Tone: panes.Failure}
	} else if p.Exited {
		t.state = panes.Notice{Text: "✓ done", Tone: panes.Success}
	}
	if t.isFocused {
		t.nameColor = r.getFocusColor()
	}
	return t
}

// render returns the title with a space at each end, in at most width columns.
func (t title) render(colors *theme.Theme, width int) string {
	const padding, maxNameWidth, reservedWidth = 2, 32, len("#10 [P] ")
	parts := t.listParts(colors, max(2, min(maxNameWidth, width-padding-reservedWidth)))
	if text := statusbar.FitParts(parts, " ", width-padding); text != "" {
		return " " + text + " "
	}
	return ""
}

func (t title) listParts(colors *theme.Theme, maxNameWidth int) (parts []statusbar.Part) {
	add := func(priority int, foreground color.Color, isBold bool, text string) {
		if text != "" {
			text = theme.Style{Fg: foreground, Bold: isBold}.Render(text)
			parts = append(parts, statusbar.Part{Text: text, Priority: priority})
		}
	}
	formatName := func(text string) string { return statusbar.Truncate(sanitize.SanitizeLine(text), maxNameWidth) }
	switch {
	case t.isPanel:
		add(slotPriority, t.nameColor, t.isFocused, "control")
	case t.slot > 0 && t.alert.Text != "":
		add(slotPriority, style.GetToneColor(colors, t.alert.Tone), true, fmt.Sprint("#", t.slot, t.alert.Text))
	case t.slot > 0:
		add(slotPriority, t.nameColor, t.isFocused, fmt.Sprint("#", t.slot))
	}
	add(idPriority, colors.Muted, false, fmt.Sprint("p", t.id))
	add(labelPriority, t.nameColor, true, formatName(t.label))
	if t.isMaster {
		add(masterPriority, colors.Warning, false, "★")
	}
	if t.isPrivate {
		add(flagPriority, colors.Select, true, "[P]")
	}
	add(flagPriority, colors.Select, false, t.origin)
	if t.program != "" && t.program != t.label {
		add(commandPriority, colors.Text, false, "· "+formatName(t.program))
	} else if t.program == "" && t.directory != "" {
		add(directoryPriority, colors.Muted, false, "· "+formatName(filepath.Base(t.directory)))
	}
	add(statePriority, style.GetToneColor(colors, t.state.Tone), false, t.state.Text)
	add(silencePriority, colors.Muted, false, formatSilenceTimeout(t.silenceTimeout))
	return parts
}

// formatSilenceTimeout returns "" for 0.
func formatSilenceTimeout(timeout time.Duration) string {
	if timeout == 0 {
		return ""
	}
	return "[silence " + style.FormatDuration(timeout) + "]"
}
