package paint

import (
	"fmt"
	"strings"
	"testing"

	"github.com/charmbracelet/colorprofile"
	"github.com/charmbracelet/x/ansi"

	"magmux/panes/grid"
	"magmux/panes/input"
	"magmux/panes/term"
)

var testParser term.Parser

// paintOutput draws output on a 20x2 frame and returns the painted bytes.
func paintOutput(t *testing.T, p *Painter, output string) string {
	t.Helper()
	source := term.New(&testParser, term.Options{Cols: 20, Rows: 2})
	source.Write([]byte(output))
	p.Clear(20, 2)
	p.Cursor.X = unknownPosition // so that no move follows the cells
	for y := range 2 {
		p.DrawRow(0, y, 20, source.Row(y), source.Table())
	}
	return string(p.Paint())
}

func TestPaintSendsOnlyChanges(t *testing.T) {
	p := &Painter{Profile: colorprofile.TrueColor}
	for _, step := range []struct{ output, expected string }{
		{"$ ls", "\x1b[2J\x1b[H$ ls"},
		{"$ ls", ""},
		{"$ ls -l", " -l"},
		{"$ ls -l   ", ""},
		{"# ls -l\r\nout", "\r#\r\nout"},
		{"# als -l\r\nout", "\b\x1bM\x1b[@a"},
		{"# ls -l\r\nout", "\b\x1b[P"},
		{"# l\r\nout", "\x1b[C\x1b[K"},
		{"# l\r\nout\x1b[16G\x1b[1;38;5;99mx", "\x1b[1;38;5;99m\x1b[12C\nx"},
		{"# l\r\nout\x1b[16G\x1b[1;38;5;99my\x1b[22mz", "\by\x1b[22mz"},
		{"", "\x1b[H\x1b[J"},
	} {
		if actual := paintOutput(t, p, step.output); actual != step.expected {
			t.Errorf("%q: painted %q, expected %q", step.output, actual, step.expected)
		}
	}
}

func TestWideCharactersAreNotShifted(t *testing.T) {
	p := &Painter{Profile: colorprofile.TrueColor}
	paintOutput(t, p, "ab語彙語彙")
	if actual := paintOutput(t, p, "b語彙語彙"); actual != "\rb語彙語彙\x1b[K" {
		t.Fatalf("painted %q", actual)
	}
}

func TestTypedSpaceCostsOneByte(t *testing.T) {
	s := newFixture(2, 20)
	s.writeAndPaint(0, "ls")
	if actual := s.writeAndPaint(0, " "); actual != " " {
		t.Fatalf("painted %q", actual)
	}
}

func TestVerticalLineIsPaintedWithOneColorChange(t *testing.T) {
	s := newFixture(3, 4, 6)
	s.addLastBorder()
	s.writeAndPaint(0, "")
	s.runProbe()
	s.lineStyle.Fg = grid.Indexed(1)
	actual, expected := s.writeAndPaint(0, ""), "\x1b[31m\x1b[4C│\b\n│\b\n│\x1b[1;12H│\n│\n│\x1b[H"
	if actual != expected {
		t.Fatalf("painted %q, expected %q", actual, expected)
	}
}

func TestLargeFrameUsesSynchronizedOutput(t *testing.T) {
	p := &Painter{Profile: colorprofile.TrueColor}
	p.Cursor.Visible = true
	paintOutput(t, p, "")
	actual := paintOutput(t, p, strings.Repeat("\x1b[38;2;100;100;100mx\x1b[38;2;200;200;200my", 20))
	if !strings.HasPrefix(actual, ansi.SetModeSynchronizedOutput+ansi.HideCursor) ||
		!strings.HasSuffix(actual, ansi.ShowCursor+ansi.ResetModeSynchronizedOutput) {
		t.Fatalf("painted %q", actual)
	}
}

func TestInvalidateForcesFullRepaint(t *testing.T) {
	p := &Painter{Profile: colorprofile.TrueColor}
	first := paintOutput(t, p, "text")
	p.Invalidate()
	if again := paintOutput(t, p, "text"); again != resetRows+first {
		t.Fatalf("painted %q, expected %q", again, first)
	}
}

func TestCellAfterClusterIsPositionedAbsolutely(t *testing.T) {
	actual := paintOutput(t, &Painter{Profile: colorprofile.TrueColor}, "⚠️|")
	if !strings.Contains(actual, "⚠️\x1b[3G|") {
		t.Fatalf("a terminal that draws it narrow would shift the bar in %q", actual)
	}
}

func TestBorderIsPositionedAbsolutelyAfterGlyphOfUnknownWidth(t *testing.T) {
	actual := paintOutput(t, &Painter{Profile: colorprofile.TrueColor}, "abc\ue0b0│")
	if !strings.HasSuffix(actual, "abc\ue0b0\x1b[5G│") {
		t.Fatalf("painted %q", actual)
	}
}

func TestColorsDegradeToProfile(t *testing.T) {
	const output = "\x1b[1;4:3;38;2;255;0;0;48;5;21;58;5;9mx"
	for profile, expected := range map[colorprofile.Profile]string{
		colorprofile.TrueColor: "1;4:3;38;2;255;0;0;48;5;21;58:5:9",
		colorprofile.ANSI256:   "1;4;38;5;196;48;5;21",
		colorprofile.ANSI:      "1;4;91;104",
		colorprofile.ASCII:     "1;4;7",
	} {
		if actual := paintOutput(t, &Painter{Profile: profile}, output); actual != "\x1b[2J\x1b["+expected+"m\x1b[Hx" {
			t.Errorf("%v: painted %q, expected SGR %s", profile, actual, expected)
		}
	}
}

func TestStyleTableIsBounded(t *testing.T) {
	p := &Painter{Profile: colorprofile.TrueColor}
	p.Clear(2, 2)
	for n := range 10_000 {
		p.PutRune(0, 0, 'x', &grid.Style{Bg: grid.RGB(0, uint8(n>>8), uint8(n))})
		actual, expected := string(p.Paint()), fmt.Sprintf("48;2;0;%d;%dm", n>>8, n&0xff)
		if !strings.Contains(actual, expected) {
			t.Fatalf("painted %q, expected %q", actual, expected)
		}
	}
	if p.table.Len() > 5000 {
		t.Fatalf("the table has %d entries", p.table.Len())
	}
}

func TestRestoreRevertsSetupAndTruncatedFrame(t *testing.T) {
	p := &Painter{Profile: colorprofile.TrueColor}
	p.Clear(20, 2)
	p.PutRune(0, 0, 'x', &grid.Style{Attrs: grid.Bold, Link: ";https://example.com"})
	p.Cursor.Shape = 5
	p.Modes = Modes{MouseMotion: true, AppKeypad: true, KittyFlags: 31, Title: "a pane's"}
	frame := string(p.Paint()) + string(p.StartProbe())
	p.out = nil
	p.setRegion(area{2, 9, 0, 2})
	frame += string(p.out)
	for cut := range len(frame) + 1 {
		terminal := term.New(&testParser, term.Options{Cols: 20, Rows: 2})
		output := GetSetupSequence() + EnableReports + frame[:cut] + GetRestoreSequence()
		terminal.Write([]byte("\x1b]2;mine\a$ " + output + strings.Repeat("x", 20)))
		actual := fmt.Sprint(
			terminal.InputModes(), terminal.Cursor(), terminal.Title(), terminal.SyncUpdateID(),
			string(terminal.AppendText(nil, 0, 2, term.TextOptions{Styled: true, Join: true})),
		)
		expected := fmt.Sprint(
			input.Modes{AlternateScroll: true}, term.Cursor{X: 2, Y: 1, Visible: true}, "mine", 0,
			"$ "+strings.Repeat("x", 20),
		)
		if actual != expected {
			t.Fatalf("after %q:\n actual %q\nwant %q", frame[:cut], actual, expected)
		}
	}
}

func TestScrollRegionIsResetBeforeShiftOutsideIt(t *testing.T) {
	s := newFixture(12, 40)
	fillPane(s, 0, 'A')
	s.writeAndPaint(0, "\x1b[Habcdefgh\x1b[3;10r\x1b[10H\n\n")
	if actual, expected := s.writeAndPaint(0, "\x1b[1;2H\x1b[2P"), "\x1b[r\x1b[1;2H\x1b[2P"; actual != expected {
		t.Fatalf("painted %q, expected %q", actual, expected)
	}
}
