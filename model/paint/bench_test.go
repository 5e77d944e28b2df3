package paint

import (
	"fmt"
	"strings"
	"testing"

	"github.com/charmbracelet/colorprofile"

	"magmux/panes/grid"
	"magmux/panes/term"
)

// BenchmarkFrame composes and paints a pane of 200x50 after some output.
func BenchmarkFrame(b *testing.B) {
	const line = "%[1]d \x1b[32mok\x1b[m example.com/project/internal/%[1]x  coverage: %[1]o of statements\r\n"
	for _, c := range []struct {
		name, output string
		times        int
	}{{"key", "\r%d", 1}, {"line", line, 1}, {"flood", line, 60}} {
		b.Run(c.name, func(b *testing.B) {
			pane := term.New(&testParser, term.Options{Cols: 200, Rows: 50})
			p := Painter{Profile: colorprofile.TrueColor}
			pane.Write([]byte(strings.Repeat("text\r\n", 50)))
			p.Clear(200, 50)
			for n := 0; b.Loop(); {
				since := pane.Version()
				for range c.times {
					n += 7919
					pane.Write(fmt.Appendf(nil, c.output, n))
				}
				for y := range 50 {
					if pane.ChangedSince(y, since) {
						p.DrawRow(0, y, 200, pane.Row(y), pane.Table())
					}
				}
				p.Paint()
			}
		})
	}
}

// BenchmarkChangeOfLayout composes and paints a window of 400x120 in which each of 12 full panes has moved.
func BenchmarkChangeOfLayout(b *testing.B) {
	for name, word := range map[string]string{
		"plain": "word%[2]d ", "colored": "\x1b[38;5;%dmword%d\x1b[m ", "wide": "語彙%[2]dя ",
	} {
		b.Run(name, func(b *testing.B) {
			panes := make([]*term.Terminal, 12)
			for i := range panes {
				panes[i] = term.New(&testParser, term.Options{Cols: 99, Rows: 39})
				for n := range 1000 {
					panes[i].Write(fmt.Appendf(nil, word, (n+i)%256, n*(i+7)))
				}
			}
			s, size := Painter{Profile: colorprofile.TrueColor}, 0
			for turn := 0; b.Loop(); turn++ {
				s.Clear(400, 120)
				for i := range panes {
					pane := panes[(i+turn)%12]
					for y := range 39 {
						s.DrawRow(i%4*100, i/4*40+y, 99, pane.Row(y), pane.Table())
					}
					s.Fill(i%4*100+99, i/4*40, 1, 39, '│', &grid.Style{Fg: grid.RGB(90, 90, 90)})
				}
				size = len(s.Paint())
			}
			b.ReportMetric(float64(size), "bytes")
		})
	}
}
