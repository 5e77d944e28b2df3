package viewport

import (
	"fmt"
	"strings"

	"magmux/panes/term"
)

var parser term.Parser

// testPane is a running pane with one viewport.
type testPane struct {
	*Viewport
	Term *term.Terminal
}

func newTestPane(options term.Options) *testPane {
	p := &testPane{Term: term.New(&parser, options)}
	p.Viewport = New(p)
	return p
}

func (p *testPane) Terminal() *term.Terminal { return p.Term }
func (p *testPane) Running() bool            { return true }

func (p *testPane) Resize(cols, rows int) {
	position := p.GetPosition()
	p.Term.Resize(cols, rows)
	p.RestorePosition(position)
}

// newPaneWithOutput returns a 10x3 pane that keeps 10 rows of history.
func newPaneWithOutput(output string) *testPane {
	p := newTestPane(term.Options{Cols: 10, Rows: 3, Scrollback: 10})
	p.Term.Write([]byte(output))
	return p
}

func formatNumberedLines(first, last int) string {
	var lines strings.Builder
	for number := first; number <= last; number++ {
		fmt.Fprintf(&lines, "%d\r\n", number)
	}
	return lines.String()
}
