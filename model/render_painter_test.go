package model

import (
	"fmt"
	"io"
	"testing"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/colorprofile"
	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/vt"
	"pgregory.net/rapid"

	"magmux/model/paint"
	"magmux/model/render"
	"magmux/panes/term"
	"magmux/sockapi/expect"
)

// paintRandomSession paints a random session one frame at a time, as the event loop does.
// After most frames it calls check, which compares the terminal with the view.
func paintRandomSession(t *rapid.T, terminal interface {
	Resize(cols, rows int)
}, write func([]byte), check func(d *driver, view tea.View),
) {
	d := drawSession(t)
	painter := paint.Painter{Profile: colorprofile.TrueColor}
	canvas := render.Canvas{Frame: &painter.Frame}
	write([]byte(paint.GetSetupSequence()))
	var cols, rows int
	for n := 0; n < 30 && !d.hasEnded(); n++ {
		applyRandomStep(t, d)
		if d.cols < term.MinSize || d.rows < term.MinSize {
			continue
		}
		if cols != d.cols || rows != d.rows {
			cols, rows = d.cols, d.rows
			terminal.Resize(cols, rows)
			painter.Invalidate()
		}
		switch frame := drawOneOf(t, "frame", "whole", "whole", "focused", "none"); {
		case frame == "none":
			continue
		case frame == "focused":
			d.drawFrame(&canvas, render.FocusedPaneOnly)
			write(painter.Paint())
			continue
		case d.model.IsStale(0, &canvas):
			d.drawFrame(&canvas, render.AllPanes)
			write(painter.Paint())
		}
		check(d, d.getView())
	}
}

func TestPainterMatchesViewOnIndependentEmulator(t *testing.T) {
	terminal := vt.NewEmulator(1, 1)
	_ = terminal.InputPipe().(io.Closer).Close() // a query reply would block on this pipe
	rapid.Check(t, func(t *rapid.T) {
		write := func(data []byte) { _, _ = terminal.Write(data) }
		paintRandomSession(t, terminal, write, func(d *driver, view tea.View) {
			expected := emulateView(view, d.cols, d.rows)
			for i := range d.cols * d.rows {
				x, y := i%d.cols, i/d.cols
				actual := terminal.CellAt(x, y)
				text, style := getCell(expected, x, y)
				hasSameFg := (actual.Style.Fg == nil) == (style.Fg == 0)
				hasSameBg := (actual.Style.Bg == nil) == (style.Bg == 0)
				if actual.Content != text || text != "" && (!hasSameFg || !hasSameBg) {
					t.Fatalf("at %d,%d: actual %+v, expected %q in %+v\n%s\nexpected\n%s",
						x, y, actual, text, style, terminal.String(), ansi.Strip(view.Content))
				}
			}
		})
	})
}

func TestPainterMatchesView(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		terminal := term.New(&sharedParser, term.Options{})
		paintRandomSession(t, terminal, terminal.Write, func(d *driver, view tea.View) {
			expected := emulateView(view, d.cols, d.rows)
			for y := range d.rows {
				actualRow := string(terminal.Table().AppendStyled(nil, terminal.Row(y)))
				expectedRow := string(expected.Table().AppendStyled(nil, expected.Row(y)))
				expect.Equal(t, fmt.Sprint("row ", y), actualRow, expectedRow)
			}
			var cursor *tea.Cursor
			if c := terminal.Cursor(); c.Visible {
				cursor = tea.NewCursor(c.X, c.Y)
			}
			expect.Equal(t, "cursor", cursor, view.Cursor)
			expect.Equal(t, "title", terminal.Title(), view.WindowTitle)
			expect.Equal(t, "an update left open", terminal.SyncUpdateID(), 0)
		})
	})
}
