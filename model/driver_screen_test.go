package model

import (
	"fmt"
	"strings"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"magmux/model/effect"
	"magmux/model/render"
	"magmux/panes/grid"
	"magmux/panes/term"
	"magmux/sockapi/expect"
)

// getScreen returns the text of the view, without styles.
func (d *driver) getScreen() string { return ansi.Strip(d.getView().Content) }

func (d *driver) getScreenRows() []string { return strings.Split(d.getScreen(), "\n") }

func (d *driver) isOnScreen(text string) bool { return strings.Contains(d.getScreen(), text) }

func (d *driver) expectOnScreen(texts ...string) {
	d.t.Helper()
	expectContains(d.t, "the screen", d.getScreen(), texts...)
}

// getStatusBar returns the last row of the screen, with single spaces between its words.
func (d *driver) getStatusBar() string {
	rows := d.getScreenRows()
	return strings.Join(strings.Fields(rows[len(rows)-1]), " ")
}

// expectNotice ends the test unless the last row of the screen ends with the notice text, which must fit in it.
func (d *driver) expectNotice(text string) {
	d.t.Helper()
	if row := d.getStatusBar(); !strings.HasSuffix(" "+row, " "+text) {
		d.t.Fatalf("the last row is %q, expected the notice %q", row, text)
	}
}

// getScrollOffset returns the scroll offset that the first scrolled pane shows in its badge or title, or 0.
func (d *driver) getScrollOffset() (offset int) {
	if _, badge, isScrolled := strings.Cut(d.getScreen(), "↑ "); isScrolled {
		_, err := fmt.Sscanf(badge, "%d/", &offset)
		expect.NoError(d.t, err)
	}
	return offset
}

// getTextBeforeCursor returns the cursor's row up to the cursor, without leading spaces.
func (d *driver) getTextBeforeCursor() string {
	d.t.Helper()
	cursor := d.getView().Cursor
	if cursor == nil {
		d.t.Fatalf("the cursor is hidden:\n%s", d.getScreen())
	}
	return strings.TrimLeft(ansi.Truncate(d.getScreenRows()[cursor.Y], cursor.X, ""), " ")
}

// locateText returns the cell of the first occurrence of text on the screen.
func (d *driver) locateText(text string) tea.Mouse {
	d.t.Helper()
	for y, row := range d.getScreenRows() {
		if before, _, found := strings.Cut(row, text); found {
			return leftButtonAt(ansi.StringWidth(before), y)
		}
	}
	d.t.Fatalf("%q is not on the screen:\n%s", text, d.getScreen())
	return tea.Mouse{}
}

// getBackground returns the background color of the first occurrence of text on the screen.
func (d *driver) getBackground(text string) grid.Color {
	d.t.Helper()
	position, rows := d.locateText(text), d.getScreenRows()
	_, style := getCell(emulateView(d.getView(), position.X+term.MinSize, len(rows)), position.X, position.Y)
	return style.Bg
}

var sharedParser term.Parser

// emulateView returns a terminal of the given size that shows view.
func emulateView(view tea.View, cols, rows int) *term.Terminal {
	terminal := term.New(&sharedParser, term.Options{Cols: cols, Rows: rows})
	terminal.Write([]byte(ansi.ResetModeAutoWrap + strings.ReplaceAll(view.Content, "\n", "\r\n")))
	return terminal
}

func getCell(terminal *term.Terminal, x, y int) (text string, style grid.Style) {
	cell := terminal.Row(y).At(x)
	return string(terminal.Table().AppendText(nil, cell)), terminal.Table().Style(cell.Pen())
}

// getPromptText returns the text at the command prompt, up to the cursor.
func (d *driver) getPromptText() string {
	return strings.TrimPrefix(d.getTextBeforeCursor(), "COMMAND  :")
}

// drawFrame brings canvas up to date, as the event loop does for a real terminal.
func (d *driver) drawFrame(canvas *render.Canvas, scope render.Scope) {
	d.update(effect.FrameDue{})
	for _, failure := range d.model.ViewClient(0, canvas, scope) {
		d.update(failure)
	}
}

// getView returns the frame that a real terminal would be painted now.
func (d *driver) getView() tea.View {
	d.update(effect.FrameDue{})
	return d.callView()
}
