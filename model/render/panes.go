package render

import (
	"magmux/model/effect"
	"magmux/model/layout"
	"magmux/model/session"
	"magmux/panes/grid"
	"magmux/panes/viewport"
)

// drawPanes draws the panes that have changed. If hasChromeChanged is set, the caller draws the overlays.
func (r *renderer) drawPanes(hasChromeChanged bool, scope Scope) (failures []effect.RenderFailed) {
	var changedCount, floodedCount int
	for i, tile := range r.window.Plan().Tiles {
		p, drawn := r.getPane(tile.Pane), &r.canvas.tiles[i]
		view := r.Client.GetViewport(p)
		// Scrolling and selecting change the chrome's version, and not the emulator's.
		if hasChromeChanged && (drawn.isDecorated || isDecorated(view)) {
			drawn.version = 0
		}
		version := p.Term.Version()
		if version == drawn.version || scope == FocusedPaneOnly && p != r.focused {
			continue
		}
		changedCount++
		if drawn.version > 0 && p.Term.ScrolledRowCount()-drawn.scrolledCount > tile.H {
			floodedCount++
		}
		if report := r.drawPane(p, tile.Rect, drawn.version, !hasChromeChanged); report != "" {
			failures = append(failures, effect.RenderFailed{Pane: p.ID, Report: report})
		}
		drawn.version, drawn.isDecorated, drawn.scrolledCount = version, isDecorated(view), p.Term.ScrolledRowCount()
	}
	r.canvas.Flooded = floodedCount > 0 && floodedCount == changedCount
	return failures
}

func isDecorated(view *viewport.Viewport) bool {
	return view.IsScrolling() || view.IsSelecting() || view.Offset() > 0
}

// drawPane draws the rows that changed after the emulator's version since. It returns a report if that panics.
func (r *renderer) drawPane(p *session.Pane, rect layout.Rect, since uint64, drawsOverlays bool) (panicReport string) {
	defer func() {
		if panicValue := recover(); panicValue != nil {
			panicReport = session.FormatPanic(panicValue)
		}
	}()
	c, view := r.canvas, r.Client.GetViewport(p)
	_, rows := p.Term.Size()
	offset, mapStyle, hasHighlights := view.Offset(), p.Term.GetStyleMapper(), isDecorated(view)
	for y := range min(rows, rect.H) {
		if !p.Term.ChangedSince(y, since) {
			continue
		}
		c.DrawRow(rect.X, rect.Y+y, rect.W, p.Term.LinkedRow(y-offset), p.Term.Table())
		if mapStyle != nil {
			c.Restyle(rect.X, rect.Y+y, rect.W, mapStyle)
		}
		if hasHighlights {
			r.highlightRow(view, rect, y)
		}
		if drawsOverlays {
			c.drawOverlayRow(rect.Y + y)
		}
	}
	return ""
}

// highlightRow marks the matches and the selection in row y of view.
func (r *renderer) highlightRow(view *viewport.Viewport, rect layout.Rect, y int) {
	t, config := r.theme, &r.Session.Config
	fill := func(from, to int, foreground, background grid.Color) {
		r.canvas.Restyle(rect.X+from, rect.Y+y, min(to, rect.W)-from, func(cellStyle *grid.Style) {
			cellStyle.Fg, cellStyle.Bg = foreground, background
			cellStyle.Attrs &^= grid.Reverse | grid.Dim
		})
	}
	for _, found := range view.Matches(y - view.Offset()) {
		if found.Current {
			fill(found.From, found.To, grid.TrueColor(t.OnFill), grid.TrueColor(t.Scroll))
		} else {
			fill(found.From, found.To, grid.TrueColor(t.OnMatch), grid.TrueColor(t.Match))
		}
	}
	if from, to := view.Selected(y - view.Offset()); view.HasCursor() && view.Query() != "" { // matches are yellow too
		fill(from, to, grid.TrueColor(t.OnFill), grid.TrueColor(t.Select))
	} else {
		fill(from, to, config.SelectionFg, config.SelectionBg)
	}
}
