package paint

import (
	"io"
	"strings"

	"github.com/charmbracelet/colorprofile"
	uv "github.com/charmbracelet/ultraviolet"

	"magmux/panes/grid"
	"magmux/panes/term"
)

// A fixture paints side-by-side panes on an emulated terminal.
type fixture struct {
	Painter
	panes    []*term.Terminal
	terminal *term.Terminal
	// quirks simulates other glyph widths by replacing glyphs in the terminal's input.
	quirks *strings.Replacer
	// mirror, if set, receives a copy of the output.
	mirror io.Writer
	// lineStyle is the style of the border to the right of each pane.
	lineStyle grid.Style
}

func newFixture(rows int, widths ...int) *fixture {
	s, cols := &fixture{Profile: colorprofile.TrueColor, quirks: strings.NewReplacer()}, -1
	for _, width := range widths {
		s.panes, cols = append(s.panes, term.New(&testParser, term.Options{Cols: width, Rows: rows})), cols+width+1
	}
	s.terminal = term.New(&testParser, term.Options{Cols: cols, Rows: rows})
	s.terminal.Write([]byte(GetSetupSequence()))
	s.Clear(cols, rows)
	return s
}

// addLastBorder adds a column for a border after the last pane.
func (s *fixture) addLastBorder() {
	cols, rows := s.terminal.Size()
	s.terminal.Resize(cols+1, rows)
	s.Clear(cols+1, rows)
}

func (s *fixture) send(data []byte) string {
	s.terminal.Write([]byte(s.quirks.Replace(string(data))))
	if s.mirror != nil {
		_, _ = s.mirror.Write(data)
	}
	return string(data)
}

// writeAndPaint writes output to a pane and returns the painted bytes.
func (s *fixture) writeAndPaint(pane int, output string) string {
	s.panes[pane].Write([]byte(output))
	x := 0
	for _, p := range s.panes {
		cols, rows := p.Size()
		for y := range rows {
			s.DrawRow(x, y, cols, p.Row(y), p.Table())
		}
		s.Fill(x+cols, 0, 1, rows, '│', &s.lineStyle)
		if p == s.panes[pane] {
			s.Cursor = p.Cursor()
			s.Cursor.X += x
		}
		x += cols + 1
	}
	return s.send(s.Paint())
}

// runProbe sends the probe and passes the replies to the painter.
func (s *fixture) runProbe() {
	s.send(s.StartProbe())
	var decoder uv.EventDecoder
	for replies := s.terminal.TakeReplies(); len(replies) > 0; {
		n, event := decoder.Decode(replies)
		s.HandleProbeReply(event)
		replies = replies[n:]
	}
}

func (s *fixture) readScreen(o term.TextOptions) string {
	_, rows := s.terminal.Size()
	return string(s.terminal.AppendText(nil, 0, rows, o))
}
