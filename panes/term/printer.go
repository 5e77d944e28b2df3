package term

import (
	"bytes"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"
)

// In printer controller mode, output does not reach the screen and its sequences have no effect. A pane has no printer,
// so the text is added to the numbered lines: an accidental CSI 5 i loses no output.

// copyMedia handles MC.
func (t *Terminal) copyMedia(p parameters) {
	const printerOn = 5
	t.splitter.isPrinterOn = p.get(0) == printerOn
}

// filterSequence reports whether the pending escape sequence or OSC is executed. In printer controller mode, only those
// that end the mode are. xterm accepts only CSI 4 i; RIS and a shell's mark also let a pane recover.
func (s *splitter) filterSequence() bool {
	if s.isPrinterOn {
		isMark := s.isOSC() && bytes.HasPrefix(s.pending, []byte("133;"))
		s.isPrinterOn = !isMark && string(s.pending) != "\x1b[4i" && string(s.pending) != "\x1bc"
	}
	return !s.isPrinterOn
}

// splitPrinterText is splitText for printer controller mode.
func (t *Terminal) splitPrinterText(p []byte) []byte {
	s, size := &t.splitter, max(1, countASCII(p))
	switch b := p[0]; {
	case b == ansi.ESC:
		s.beginEscape()
	case b >= utf8.RuneSelf:
		s.state = inRune
		s.pending = s.pending[:0]
		s.isIgnored = false
		return p
	case b == ansi.LF:
		t.endPrinterLine()
	case b == ansi.HT, b >= ' ' && b != ansi.DEL:
		t.recordPrinterText(p[:size])
	}
	return p[size:]
}

// recordPrinterText appends text to the open line, but not to its cells. A full-screen program has no lines.
func (t *Terminal) recordPrinterText(text []byte) {
	if !t.HasLines() {
		return
	}
	t.prepareRecording()
	l := &t.recorder
	if !l.isRecording {
		line, _ := t.getOpenLine()
		l.text, l.isRecording, l.isBuffered = line, true, true
	}
	l.differsFromCells = true
	t.screen.Row(t.y).Marks |= rowWatchDirty
	t.bufferText(text)
}

// endPrinterLine is lineFeed for a line that has no row.
func (t *Terminal) endPrinterLine() {
	if !t.HasLines() {
		return
	}
	t.recordPrinterText(nil)
	t.recordChangedLine(t.y)
	text, l := t.getRecordedText(), &t.recorder
	t.logLine(text)
	t.lineCount++
	if l.droppedSize > 0 {
		t.history.MarkLost(t.lineCount)
	} else {
		t.history.Archive(t.lineCount, text)
	}
	l.clear()
	l.isRecording, l.isBuffered, l.differsFromCells = true, true, true
}
