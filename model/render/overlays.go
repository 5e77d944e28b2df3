package render

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/x/ansi"

	"magmux/model/command"
	"magmux/model/layout"
	"magmux/model/session"
	"magmux/model/style"
	"magmux/panes"
	"magmux/panes/agent"
	"magmux/sockapi/sanitize"
	"magmux/statusbar"
)

// buildOverlays builds everything that is above the panes, from the bottom up.
func (r *renderer) buildOverlays() {
	c, w := r.canvas, r.window
	c.overlays = nil
	r.addCornerTitles()
	if r.focused == nil {
		keymaps := r.Client.Keymaps()
		hint := "no panes · " + keymaps.FormatHint("quit_immediate", "quits") + "\n" +
			keymaps.FormatHint("new_pane", "opens a shell")
		hint = lipgloss.NewStyle().Foreground(r.theme.Muted).Align(lipgloss.Center).Render(hint)
		r.addOverlay(style.PlaceText(hint, w.Area(), lipgloss.Center, lipgloss.Center))
	}
	for _, tile := range w.Plan().Tiles {
		r.addPaneOverlays(r.getPane(tile.Pane), tile.Rect)
	}
	if !w.ShowsStatusBar() {
		r.addModeOverlays()
	}
	// The notice avoids the panes if it can, because the user types in their last rows.
	if r.getNoticeWidthInStatusBar() > 0 {
		r.addNotice(r.Client.Notice(), w.LastRow(), lipgloss.Right, lipgloss.Top)
	} else {
		r.addNotice(r.Client.Notice(), w.Area(), lipgloss.Center, lipgloss.Bottom)
	}
	view := r.Client.ViewDialog()
	for _, layer := range view.Layers {
		r.addOverlay(layer)
	}
	c.dialogCursor = view.Cursor
}

func (r *renderer) addOverlay(layer style.Layer) {
	if layer != (style.Layer{}) {
		r.canvas.overlays = append(r.canvas.overlays, r.newSprite(layer))
	}
}

func (r *renderer) addNotice(notice panes.Notice, area layout.Rect, horizontal, vertical lipgloss.Position) {
	r.addOverlay(style.PlaceNotice(r.theme, notice, area, horizontal, vertical))
}

// addCornerTitles names, in normal mode, the panes of a split tree that have no border above them.
func (r *renderer) addCornerTitles() {
	tiles := r.window.Plan().Tiles
	if r.mode != command.Normal || len(tiles) < 2 {
		return
	}
	for _, tile := range tiles {
		if p := r.getPane(tile.Pane); tile.Y == 0 && !r.Client.GetViewport(p).IsScrolling() {
			fill := r.theme.Muted
			if p == r.focused {
				fill = r.getModeChip(r.mode).Color
			}
			plainTitle := ansi.Strip(r.getTitle(p).render(r.theme, tile.W))
			text := style.NewChipStyle(r.theme, fill).Padding(0).Render(plainTitle)
			r.addOverlay(style.PlaceText(text, tile.Rect, lipgloss.Right, lipgloss.Top))
		}
	}
}

// addPaneOverlays omits what the title of a frame already shows.
func (r *renderer) addPaneOverlays(p *session.Pane, rect layout.Rect) {
	view := r.Client.GetViewport(p)
	r.addNotice(p.Overlay, rect, lipgloss.Center, lipgloss.Center)
	if !view.IsScrolling() {
		r.addOffer(p, rect)
	}
	switch {
	case r.window.HasFrame(p.ID):
	case view.IsScrolling():
		notice := panes.Notice{Text: formatScrollPosition(view) + " · q leaves", Tone: panes.Scroll}
		r.addNotice(notice, rect, lipgloss.Right, lipgloss.Top)
	case p.Exited:
		r.addNotice(r.getExitNotice(p), rect, lipgloss.Right, lipgloss.Bottom)
	default:
		r.addNotice(r.getAgentNotice(p), rect, lipgloss.Right, lipgloss.Bottom)
	}
}

// addOffer shows the command that a restored pane offers to run.
func (r *renderer) addOffer(p *session.Pane, rect layout.Rect) {
	const maxRowCount = 3
	offer, isPromptLow := r.Offers.GetVisibleOffer(p)
	if offer == nil {
		return
	}
	line := offer.Line[:min(len(offer.Line), utf8.UTFMax*maxRowCount*rect.W)]
	if strings.ContainsFunc(line, func(character rune) bool { return !strconv.IsPrint(character) }) {
		line = strconv.Quote(line)
	}
	text := r.Client.Keymaps().FormatHint("rerun", "runs: ") + statusbar.Truncate(line, maxRowCount*rect.W)
	if own := p.Persisted.Command; own != nil && len(own.EnvNames) > 0 {
		text += " · without " + statusbar.Truncate(sanitize.SanitizeLine(strings.Join(own.EnvNames, ", ")), rect.W)
	}
	vertical := lipgloss.Center
	if isPromptLow {
		vertical = lipgloss.Top
	}
	r.addNotice(panes.Notice{Text: text + " · :dismiss", Tone: panes.Info}, rect, lipgloss.Center, vertical)
}

func (r *renderer) getExitNotice(p *session.Pane) panes.Notice {
	notice := panes.Notice{Text: "✓ DONE", Tone: panes.Success}
	if p.Failed() {
		notice = panes.Notice{Text: fmt.Sprint("✗ FAILED ", p.ExitCode), Tone: panes.Failure}
	}
	if r.window.Tree().Len() == 1 && !r.window.ShowsStatusBar() {
		notice.Text += " · " + r.Client.Keymaps().FormatHint("quit_immediate", "quits")
	}
	return notice
}

func (r *renderer) getAgentNotice(p *session.Pane) panes.Notice {
	switch status, isUnseen := p.Agent.Status(), r.Alerts.HasUnseenTurn(p.ID); {
	case status == agent.Blocked && p != r.focused:
		return panes.Notice{Text: "⚠ BLOCKED", Tone: panes.Warning}
	case status == agent.Errored && (p.IsDoneByIdling() || isUnseen):
		return panes.Notice{Text: "✗ ERROR", Tone: panes.Failure}
	case p.IsDoneByIdling():
		return panes.Notice{Text: "✓ DONE", Tone: panes.Success}
	case status == agent.Finished && isUnseen:
		return panes.Notice{Text: "● ANSWERED", Tone: panes.Info}
	}
	return panes.Notice{}
}

// addModeOverlays shows, in a window without a status bar, the modes that the user must not overlook.
func (r *renderer) addModeOverlays() {
	area := r.window.Area()
	var chips string
	if r.Client.IsSyncOn() {
		chips += style.NewChipStyle(r.theme, r.theme.Failure).Render("SYNC")
	}
	if p := r.focused; p != nil && !r.window.HasFrame(p.ID) && !r.Client.GetViewport(p).IsScrolling() {
		if p.IsPrivate() {
			chips += style.NewChipStyle(r.theme, r.theme.Select).Render("P")
		}
		if chip := r.getModeChip(r.mode); r.mode == command.Normal {
			chips += style.NewChipStyle(r.theme, chip.Color).Render(chip.Text + " · i types · ? helps")
		}
	}
	if chips != "" {
		r.addOverlay(style.PlaceText(chips, area, lipgloss.Right, lipgloss.Top))
	}
	recentKeys := panes.Notice{Text: r.Client.FormatRecentKeys(), Tone: panes.Info}
	r.addNotice(recentKeys, area, lipgloss.Right, lipgloss.Bottom)
}
