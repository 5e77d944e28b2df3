package proc

import (
	"github.com/charmbracelet/x/ansi"

	"magmux/panes/program"
)

// uncheckedLineBytes is the line length up to which the terminal's mode is not queried. A stale count from a program in
// raw mode therefore never exceeds it.
const uncheckedLineBytes = program.MaxLineBytes / 16

// tryExtendLine reports whether data fits in the terminal's line buffer, and if so counts it. The caller holds the
// input lock.
func (p *Process) tryExtendLine(data []byte) bool {
	open, longest := measureLines(p.input.openLineBytes, data)
	switch {
	case longest > uncheckedLineBytes && !p.isCanonicalMode():
		open = 0
	case longest > program.MaxLineBytes:
		return false
	}
	p.input.openLineBytes = open
	return true
}

// measureLines simulates a terminal in canonical mode, with the usual editing keys, from a line of start bytes. It
// returns the lengths of the unfinished line and of the longest line.
func measureLines(start int, data []byte) (open, longest int) {
	const interrupt, endOfFile, kill, suspend, quit = 'C' & 0x1f, 'D' & 0x1f, 'U' & 0x1f, 'Z' & 0x1f, '\\' & 0x1f
	open = start
	for _, b := range data {
		switch b {
		case '\n', '\r', interrupt, endOfFile, kill, suspend, quit:
			open = 0
		case ansi.DEL:
			open = max(0, open-1)
		default:
			open++
			longest = max(longest, open)
		}
	}
	return open, longest
}
