package render

import (
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"magmux/model/layout"
	"magmux/model/paint"
	"magmux/model/style"
	"magmux/model/window"
	"magmux/panes/grid"
	"magmux/panes/term"
)

// A Canvas is a frame, and the inputs from which each part of it was last drawn.
// Draw skips the parts whose inputs have not changed.
type Canvas struct {
	*paint.Frame
	// Flooded is set if every pane with new output scrolled by more than its height, so nobody can be reading it.
	Flooded bool

	chromeVersion, ledgerVersion uint64
	background                   background
	tiles                        []drawnTile
	edges                        []drawnEdge
	statusBar                    drawnStatusBar
	// overlays are above everything else, and are drawn again with any row beneath them.
	overlays     []sprite
	dialogCursor *grid.Point
}

// A background is the inputs that every part depends on.
type background struct {
	cols, rows           int
	isDark, hasStatusBar bool
}

// A tileSource is where the cells of a pane come from, and where they go.
type tileSource struct {
	layout.Rect
	emulator   *term.Terminal
	cols, rows int
}

type drawnTile struct {
	tileSource
	// version is the emulator's, or 0 before anything is drawn.
	version uint64
	// isDecorated is set if the tile showed anything but the live screen as it is.
	isDecorated bool
	// scrolledCount is how many rows had left the screen by then.
	scrolledCount int
}

// A sprite is a style.Layer that an emulator of its own has converted to cells.
type sprite struct {
	layout.Rect
	cells *term.Terminal
}

func (r *renderer) newSprite(layer style.Layer) sprite {
	if layer == (style.Layer{}) {
		return sprite{}
	}
	s := sprite{layer.Rect, term.New(r.Session.Parser(), term.Options{Cols: layer.W, Rows: layer.H})}
	s.cells.Write([]byte(ansi.ResetModeAutoWrap + strings.ReplaceAll(layer.Text, "\n", "\r\n")))
	return s
}

func (s sprite) drawRow(frame *paint.Frame, y int) {
	if s.Contains(s.X, y) {
		frame.DrawRow(s.X, y, s.W, s.cells.Row(y-s.Y), s.cells.Table())
	}
}

func (s sprite) draw(frame *paint.Frame) {
	for y := range s.H {
		s.drawRow(frame, s.Y+y)
	}
}

func (c *Canvas) drawOverlayRow(y int) {
	for _, overlay := range c.overlays {
		overlay.drawRow(c.Frame, y)
	}
}

// isCovered reports whether one overlay covers all of area.
func (c *Canvas) isCovered(area layout.Rect) bool {
	return area.W == 0 || slices.ContainsFunc(c.overlays, func(overlay sprite) bool {
		return overlay.Contains(area.X, area.Y) && overlay.Contains(area.X+area.W-1, area.Y+area.H-1)
	})
}

func (r *renderer) getTileSource(tile window.Tile) tileSource {
	emulator := r.getPane(tile.Pane).Term
	cols, rows := emulator.Size()
	return tileSource{tile.Rect, emulator, cols, rows}
}

// drawChrome builds the overlays, and draws the borders and frames that have changed.
// It clears the frame only if the old content cannot be drawn over.
func (r *renderer) drawChrome() {
	c, w, plan := r.canvas, r.window, r.window.Plan()
	previousOverlays := c.overlays
	r.buildOverlays()
	hasUncovered := slices.ContainsFunc(previousOverlays, func(old sprite) bool { return !c.isCovered(old.Rect) })

	cols, rows := w.Size()
	current := background{cols, rows, r.theme.Dark, w.ShowsStatusBar()}
	hasNewBackground := current != c.background
	if hasNewBackground {
		c.background, c.edges, c.statusBar = current, nil, drawnStatusBar{}
	}
	changedIndexes, hasMoved := r.updateEdges()
	// Borders are shared between panes, and a floating pane is above other panes' frames.
	hasOverlap := len(changedIndexes) > 0 && (len(plan.Borders) > 0 || w.IsFloating(w.Focus()))
	hasSameTiles := slices.EqualFunc(c.tiles, plan.Tiles, func(drawn drawnTile, tile window.Tile) bool {
		return drawn.tileSource == r.getTileSource(tile)
	})
	if hasUncovered || hasNewBackground || hasMoved || hasOverlap || !hasSameTiles {
		r.redrawAllChrome()
		return
	}
	for _, i := range changedIndexes {
		c.edges[i].draw(c.Frame)
	}
}

func (r *renderer) redrawAllChrome() {
	c, tiles := r.canvas, r.window.Plan().Tiles
	c.Clear(c.background.cols, c.background.rows)
	c.tiles, c.statusBar.isOnFrame = make([]drawnTile, len(tiles)), false
	for i, tile := range tiles {
		c.tiles[i].tileSource = r.getTileSource(tile)
	}
	r.drawBorders()
	for i := range c.edges {
		c.edges[i].draw(c.Frame)
	}
}
