package input

import (
	"bytes"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"
)

// MaxPasteSize is the size in bytes of the largest paste that is kept.
const MaxPasteSize = 64 << 20

// PasteTooLargeMsg reports that a paste over MaxPasteSize was discarded.
type PasteTooLargeMsg struct{ Size int }

var pasteStart, pasteEnd = []byte(ansi.BracketedPasteStart), []byte(ansi.BracketedPasteEnd)

// AppendPaste appends text, bracketed if modes.BracketedPaste is set. Every byte is kept except paste markers, which
// would let text end the paste and have the rest read as keys.
func AppendPaste(dst []byte, text string, modes Modes) []byte {
	dst = slices.Grow(dst, len(pasteStart)+len(text)+len(pasteEnd))
	if modes.BracketedPaste {
		dst = append(dst, pasteStart...)
	}
	start := len(dst)
	// Checking the output also catches a marker that is formed by removing another.
	for chunk := range strings.SplitAfterSeq(text, "~") {
		dst = append(dst, chunk...)
		if bytes.HasSuffix(dst[start:], pasteStart) || bytes.HasSuffix(dst[start:], pasteEnd) {
			dst = dst[:len(dst)-len(pasteEnd)]
		}
	}
	if modes.BracketedPaste {
		dst = append(dst, pasteEnd...)
	}
	return dst
}

// A pasteBuffer accumulates the bytes between the two paste markers.
type pasteBuffer struct {
	text strings.Builder
	size int
}

// read consumes n bytes of data. Unless isFlush is true, it leaves any that may begin the end marker.
func (p *pasteBuffer) read(data []byte, isFlush bool) (n int, done bool) {
	if text, _, found := bytes.Cut(data, pasteEnd); found {
		p.appendText(text)
		return len(text) + len(pasteEnd), true
	}
	n = len(data)
	if !isFlush {
		n = max(0, n-len(pasteEnd)+1)
	}
	p.appendText(data[:n])
	return n, isFlush
}

func (p *pasteBuffer) appendText(text []byte) {
	p.size += len(text)
	if p.size > MaxPasteSize {
		p.text.Reset()
		return
	}
	p.text.Grow(len(text)) // doubles, where Write alone grows by a quarter
	p.text.Write(text)
}

func (p *pasteBuffer) makeMsg() tea.Msg {
	if p.size > MaxPasteSize {
		return PasteTooLargeMsg{Size: p.size}
	}
	return tea.PasteMsg{Content: p.text.String()}
}
