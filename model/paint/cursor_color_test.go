package paint

import (
	"strings"
	"testing"

	"github.com/charmbracelet/colorprofile"

	"magmux/panes/grid"
	"magmux/sockapi/expect"
)

func TestCursorColorIsPaintedOnceAndResetOnlyIfPainted(t *testing.T) {
	p := &Painter{Profile: colorprofile.TrueColor}
	p.Clear(2, 2)
	expect.Equal(t, "OSCs in the first frame", strings.Count(string(p.Paint()), "\x1b]"), 0)
	expect.Equal(t, "the reset with no color", p.ResetCursorColor(), "")
	p.Cursor.Color = grid.RGB(255, 165, 0)
	expect.Equal(t, "the frame with a color", string(p.Paint()), "\x1b]12;#ffa500\a")
	expect.Equal(t, "the next frame", string(p.Paint()), "")
	expect.Equal(t, "the reset with a color", p.ResetCursorColor(), "\x1b]112\a")
	p.Cursor.Color = 0
	expect.Equal(t, "the frame without the color", string(p.Paint()), "\x1b]112\a")
}
