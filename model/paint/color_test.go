package paint

import (
	"image/color"
	"strings"
	"testing"

	"github.com/charmbracelet/colorprofile"

	"magmux/panes/grid"
	"magmux/panes/theme"
)

func TestThemeColorsKeepTheirHueIn16Colors(t *testing.T) {
	for _, c := range []struct {
		theme    theme.Theme
		expected [11]uint8
	}{
		{theme.Dark(), [...]uint8{9, 10, 11, 11, 12, 13, 14, 0, 7, 7, 8}},
		{theme.Light(), [...]uint8{1, 2, 3, 3, 4, 5, 6, 7, 0, 8, 7}},
	} {
		var actual [11]uint8
		th := c.theme
		for i, each := range []color.Color{
			th.Failure, th.Success, th.Warning, th.Scroll, th.Accent, th.Select, th.Normal, th.Surface, th.Text,
			th.Muted, th.Border,
		} {
			actual[i], _ = degradeColor(grid.TrueColor(each), colorprofile.ANSI).Index()
		}
		if actual != c.expected {
			t.Errorf("dark=%v: actual %v, expected %v", th.Dark, actual, c.expected)
		}
	}
}

func TestRecoloringCornerDoesNotRepaintAdjacentLine(t *testing.T) {
	p := &Painter{Profile: colorprofile.TrueColor}
	p.Clear(40, 1)
	for x := range 40 {
		p.PutRune(x, 0, '─', &grid.Style{})
	}
	p.Paint()
	p.PutRune(0, 0, '╰', &grid.Style{Fg: grid.Indexed(1)})
	if actual := string(p.Paint()); strings.Contains(actual, "─") {
		t.Fatalf("painted %q", actual)
	}
}

func TestBadgeTextStaysBlackIn16Colors(t *testing.T) {
	dark := theme.Dark()
	actual := degradeStyle(
		grid.Style{Fg: grid.TrueColor(dark.OnFill), Bg: grid.TrueColor(dark.Success), Attrs: grid.Bold},
		colorprofile.ANSI,
	)
	if expected := (grid.Style{Fg: grid.Indexed(0), Bg: grid.Indexed(10)}); actual != expected {
		t.Fatalf("actual %+v, expected %+v", actual, expected)
	}
}
