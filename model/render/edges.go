package render

import (
	"fmt"
	"image/color"
	"slices"

	"charm.land/lipgloss/v2"

	"magmux/model/command"
	"magmux/model/layout"
	"magmux/model/paint"
	"magmux/model/session"
	"magmux/model/style"
	"magmux/model/window"
	"magmux/panes"
	"magmux/panes/agent"
	"magmux/panes/grid"
	"magmux/panes/theme"
	"magmux/panes/viewport"
	"magmux/statusbar"
)

// An edge is the input for everything around one pane: its frame, or in a split tree its share of the borders.
// Equal edges look the same, so whatever a frame shows must be a field here.
type edge struct {
	// Rect contains the pane, unless that is collapsed to a single line.
	layout.Rect
	isFramed bool
	// isAboveExpanded is set if such a line comes before the expanded pane.
	isAboveExpanded bool
	color           color.Color
	tint            panes.Tone
	title           title
	// scrollPosition and mode are at the right end of the top of a frame.
	scrollPosition string
	mode           statusbar.Chip
}

type drawnEdge struct {
	edge
	titleSprite, modeSprite sprite
}

// updateEdges returns the indexes of the edges that have changed, and whether any was added, removed or moved.
func (r *renderer) updateEdges() (changedIndexes []int, hasMoved bool) {
	c, count := r.canvas, 0
	update := func(current edge) {
		if count == len(c.edges) {
			c.edges = append(c.edges, drawnEdge{})
		}
		if drawn := &c.edges[count]; drawn.edge != current {
			changedIndexes = append(changedIndexes, count)
			hasMoved = hasMoved || drawn.Rect != current.Rect || drawn.isFramed != current.isFramed
			*drawn = r.renderLabels(current)
		}
		count++
	}
	plan := r.window.Plan()
	for _, tile := range plan.Tiles {
		if len(plan.Borders) > 0 && !r.window.HasFrame(tile.Pane) {
			p := r.getPane(tile.Pane)
			update(edge{Rect: tile.Grow(1), color: r.getBorderColor(panes.NoTone), tint: p.Tint, title: r.getTitle(p)})
		}
	}
	for _, frame := range plan.Frames {
		update(r.getFrameEdge(frame))
	}
	hasMoved = hasMoved || count < len(c.edges)
	c.edges = slices.Delete(c.edges, count, len(c.edges))
	return changedIndexes, hasMoved
}

func (r *renderer) getFrameEdge(frame window.Tile) edge {
	w, p := r.window, r.getPane(frame.Pane)
	e := edge{Rect: frame.Rect, isFramed: true, color: r.getFrameColor(p), title: r.getTitle(p)}
	if frame.H == 1 {
		expanded, _ := window.Plan{Tiles: w.Plan().Frames}.FindRect(w.FindLastFocused(w.Slots()))
		e.isAboveExpanded = frame.Y <= expanded.Y
	}
	if view := r.Client.GetViewport(p); view.IsScrolling() {
		e.scrollPosition = formatScrollPosition(view)
	}
	if p == r.focused && r.getEdgeMode() > command.AfterPrefix {
		e.mode = r.getModeChip(r.getEdgeMode())
	}
	return e
}

// renderLabels renders the text on the top of e.
func (r *renderer) renderLabels(e edge) drawnEdge {
	const cornerWidth, minTitleWidth = 2, len(" #1 ")
	drawn := drawnEdge{edge: e}
	if e.Y < 0 || !e.isFramed && e.H <= 2 { // it has no border above it, or no visible row
		return drawn
	}
	var chip string
	if e.scrollPosition != "" {
		chip = " " + theme.Style{Fg: r.theme.Scroll}.Render(e.scrollPosition) + " "
	}
	if e.mode.Text != "" {
		chip += e.mode.View(r.theme)
	}
	line := layout.Rect{X: e.X + cornerWidth, Y: e.Y, W: e.W - 2*cornerWidth, H: 1}
	if width := lipgloss.Width(chip); width > 0 && width+minTitleWidth < line.W {
		drawn.modeSprite = r.newSprite(style.PlaceText(chip, line, lipgloss.Right, lipgloss.Top))
		line.W -= width + 1
	}
	drawn.titleSprite = r.newSprite(style.PlaceText(e.title.render(r.theme, line.W), line, lipgloss.Left, lipgloss.Top))
	return drawn
}

func (e *drawnEdge) draw(frame *paint.Frame) {
	if e.isFramed {
		e.drawBox(frame)
	}
	e.modeSprite.draw(frame)
	e.titleSprite.draw(frame)
}

// drawBox draws a pane's frame. Of a collapsed pane it draws only the top or the bottom.
func (e *edge) drawBox(frame *paint.Frame) {
	cellStyle := &grid.Style{Fg: grid.TrueColor(e.color)}
	right := e.X + e.W - 1
	drawLine := func(y int, first, last rune) {
		frame.Fill(e.X, y, e.W, 1, '─', cellStyle)
		frame.PutRune(e.X, y, first, cellStyle)
		frame.PutRune(right, y, last, cellStyle)
	}
	if e.H > 1 || e.isAboveExpanded {
		drawLine(e.Y, '╭', '╮')
	}
	frame.Fill(e.X, e.Y+1, 1, e.H-2, '│', cellStyle)
	frame.Fill(right, e.Y+1, 1, e.H-2, '│', cellStyle)
	if e.H > 1 || !e.isAboveExpanded {
		drawLine(e.Y+e.H-1, '╰', '╯')
	}
}

func (r *renderer) getFrameColor(p *session.Pane) color.Color {
	switch {
	case p == r.focused && (p.Tint == panes.NoTone || r.getEdgeMode() != command.Passthrough):
		return r.getFocusColor()
	case p != r.focused && r.Client.IsSynced(p):
		return r.theme.Failure
	case p.Tint == panes.NoTone && p.Running() && p.Agent.Status() == agent.Blocked:
		return r.theme.Warning
	}
	return r.getToneColor(p.Tint)
}

// getFocusColor follows the mode. A split tree uses green for tints, and so has another color for typing.
func (r *renderer) getFocusColor() color.Color {
	mode := r.getEdgeMode()
	if !r.window.HasFrame(r.window.Focus()) && mode <= command.AfterPrefix {
		return r.theme.Accent
	}
	return r.getModeChip(mode).Color
}

// getEdgeMode returns the mode on the focused pane's edge. A prompt or a box shows
// its own mode, and the pane keeps the one that applies after the dialog has closed.
func (r *renderer) getEdgeMode() command.Mode {
	if r.hasDialog() && r.mode != command.Confirming {
		return r.Client.PaneMode()
	}
	return r.mode
}

func (r *renderer) getModeChip(mode command.Mode) statusbar.Chip {
	chip := style.GetModeChip(r.theme, mode)
	if mode == command.Scrolling && r.Client.GetViewport(r.focused).ScrollsProgram() {
		chip.Text = "SCROLL:APP"
	}
	return chip
}

func formatScrollPosition(view *viewport.Viewport) string {
	if view.ScrollsProgram() {
		return "↑ program"
	}
	return fmt.Sprintf("↑ %d/%d", view.Offset(), view.Depth())
}
