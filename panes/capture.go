package panes

import (
	"bytes"
	"slices"
	"strings"

	"magmux/panes/term"
	"magmux/sockapi"
)

// Capture reads the pane as text. The numbers in args must not be negative.
func (p *Pane) Capture(args *sockapi.CaptureArgs) sockapi.CaptureResult {
	cols, rows := p.Term.Size()
	scrollback, cursor := p.Term.Scrollback(), p.Term.Cursor()
	offset := min(args.Offset, scrollback)
	from, to := -offset-min(args.History, scrollback-offset), rows-offset
	if offset == 0 && args.ANSI {
		to = p.Term.StyledTextEnd()
	} else if offset == 0 {
		to = p.Term.TextEnd()
	}
	result := sockapi.CaptureResult{
		Pane: p.ID, Rows: rows, Cols: cols, Alt: p.Term.IsAlternateScreen(),
		Cursor: sockapi.Position{Y: cursor.Y, X: cursor.X},
		Offset: offset, Scrollback: scrollback, AtTop: from == -scrollback,
	}
	if args.Lines > 0 && args.Lines < to-from {
		from = to - args.Lines
		result.Truncated = true
	}
	var buffer [16 << 10]byte // on the stack: clients poll, and heap buffers would trigger garbage collection
	text := slices.Grow(buffer[:0], (to-from)*min(cols, estimatedRowBytes))
	result.Text = string(p.Term.AppendText(text, from, to, term.TextOptions{Styled: args.ANSI, Join: args.Join}))
	return result
}

// estimatedRowBytes is the row size used to preallocate the text.
const estimatedRowBytes = 80

// LastLines returns up to n lines from the end of the pane's text.
func (p *Pane) LastLines(n int) []string {
	_, rows := p.Term.Size()
	text := p.Term.AppendText(nil, -min(rows+n, p.Term.Scrollback()), p.Term.TextEnd(), term.TextOptions{Join: true})
	text = bytes.Trim(text, "\n")
	if len(text) == 0 {
		return nil
	}
	lines := strings.Split(string(text), "\n")
	return lines[max(0, len(lines)-n):]
}

// WholeText returns the history and the primary screen as plain text, with wrapped rows joined.
func (p *Pane) WholeText() []byte { return p.Term.GetFullText() }
