package paint

import (
	"strconv"

	"github.com/charmbracelet/colorprofile"
	"github.com/charmbracelet/x/ansi"

	"magmux/panes/grid"
	"magmux/panes/term"
)

// A Painter keeps a terminal's screen equal to its Frame. The terminal must have received GetSetupSequence and all
// output of Paint and StartProbe.
type Painter struct {
	Frame
	Profile colorprofile.Profile
	// IsRecording is set if the output is also recorded. Players do not support side margins.
	IsRecording bool

	probe        probe
	capabilities capabilities
	// target points to the frame's cells, or to fitted if the terminal's glyph widths differ from the painter's.
	target *grid.Grid
	fitted grid.Grid

	// The remaining fields mirror the terminal's current state.
	displayed grid.Grid
	cursor    term.Cursor
	// cursorPositionUnknown is set after printing a glyph whose width on the terminal may differ from the painter's.
	cursorPositionUnknown bool
	region                area
	// sideMargins is the mode (DECLRMM) that allows a scroll region narrower than the screen.
	sideMargins bool
	modes       Modes
	pen         grid.Pen
	style       grid.Style
	lineDrawing bool

	out []byte
}

// Invalidate makes the next Paint start from an erased screen.
func (p *Painter) Invalidate() { p.displayed = grid.Grid{} }

const (
	// maxAtomicFrameSize is the largest output, in bytes, that reliably reaches a terminal in one read. Such a frame is
	// never displayed partially, so it needs no synchronized output.
	maxAtomicFrameSize = 512
	maxPrefixSize      = len(ansi.SetModeSynchronizedOutput + ansi.HideCursor)
)

// Paint returns the output that updates the terminal, which may be empty. It is valid until the next call.
func (p *Painter) Paint() []byte {
	p.out = append(p.out[:0], make([]byte, maxPrefixSize)...)
	cursor := p.updateTarget()
	p.probe.repaint = false
	cols, rows := p.cells.Size()
	if c, r := p.displayed.Size(); c != cols || r != rows {
		p.resetScreen(cols, rows)
	}
	for _, a := range p.drawnAreas {
		p.scrollArea(a)
	}
	for _, line := range p.verticalLines {
		p.paintVerticalLine(line)
	}
	p.drawnAreas, p.verticalLines = p.drawnAreas[:0], p.verticalLines[:0]
	p.eraseBottom()
	for y, dirty := range p.dirty {
		p.dirty[y] = false
		if dirty {
			p.shiftRow(y)
			p.paintSpan(y, y, 0, cols)
		}
	}
	p.paintModes()
	return p.finishFrame(cursor, len(p.out) > maxAtomicFrameSize)
}

func (p *Painter) resetScreen(cols, rows int) {
	p.displayed = grid.New(cols, rows)
	p.resetRegion()
	p.prepareErase()
	p.out = append(p.out, ansi.EraseEntireScreen...)
	for y := range p.dirty {
		p.dirty[y] = true
	}
}

// finishFrame positions the cursor and returns the output. If atomic is set, the terminal displays it in one update.
func (p *Painter) finishFrame(cursor term.Cursor, atomic bool) []byte {
	start := maxPrefixSize
	prepend := func(s string) {
		start -= len(s)
		copy(p.out[start:], s)
	}
	// A terminal without synchronized output would display the intermediate cursor positions.
	if atomic && p.cursor.Visible && p.capabilities.synchronized != supported {
		p.cursor.Visible = false
		prepend(ansi.HideCursor)
	}
	p.useLineDrawing(false)
	if p.style.Link != "" {
		p.usePen(0)
	}
	// The next frame is probably a key echo, which should not have to reset the status bar's colors.
	if cursor.Visible && cursor.Y != p.cursor.Y && p.style.Bg != 0 {
		p.usePen(0)
	}
	p.paintCursor(cursor)
	if atomic && p.capabilities.synchronized != unsupported {
		prepend(ansi.SetModeSynchronizedOutput)
		p.out = append(p.out, ansi.ResetModeSynchronizedOutput...)
	}
	if p.table.Compact(&p.cells, &p.fitted, &p.displayed) {
		p.pen = p.table.Pen(&p.style)
	}
	return p.out[start:]
}

// writeCSI appends a control sequence with one parameter, which is omitted if it is the default, 1.
func (p *Painter) writeCSI(n int, final byte) {
	p.out = append(p.out, "\x1b["...)
	if n != 1 {
		p.writeNumber(n)
	}
	p.out = append(p.out, final)
}

func (p *Painter) writeCSIPair(first, second int, final byte) {
	p.out = append(p.out, "\x1b["...)
	p.writeNumber(first)
	p.out = append(p.out, ';')
	p.writeNumber(second)
	p.out = append(p.out, final)
}

func (p *Painter) writeNumber(n int) { p.out = strconv.AppendInt(p.out, int64(n), 10) }

func (p *Painter) setMode(current *bool, enabled bool, on, off string) {
	switch {
	case *current == enabled:
	case enabled:
		p.out = append(p.out, on...)
	default:
		p.out = append(p.out, off...)
	}
	*current = enabled
}
