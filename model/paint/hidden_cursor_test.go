package paint

import (
	"testing"

	"magmux/panes/term"
)

func TestHiddenCursorReturnsToItsCellAfterEveryFrame(t *testing.T) {
	s := newFixture(6, 10, 10)
	s.writeAndPaint(1, "\x1b[?25l\x1b[3;5H")
	expected := term.Cursor{X: 15, Y: 2}
	for range 20 {
		s.panes[0].Write([]byte("output\r\n"))
		s.writeAndPaint(1, "")
		if actual := s.terminal.Cursor(); actual != expected {
			t.Fatalf("the cursor is %+v, expected %+v", actual, expected)
		}
	}
}
