package term

import (
	"io"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/vt"
)

// A Parser parses escape sequences with x/vt and executes them on a Terminal. It receives only whole sequences, so it
// has no state between them. The terminals of one goroutine share it, because x/vt allocates 4 MB per emulator. The
// zero Parser is ready for use.
type Parser struct {
	emulator *vt.Emulator
	// target and key belong to the sequence that x/vt is parsing.
	target *Terminal
	key    csiKey
	cache  csiCache
	// sgrParams is a buffer for the parameters of a true-color SGR.
	sgrParams [16]ansi.Param
	widths    *widthCache
	// clusterBuffer is a buffer for the text of one character.
	clusterBuffer [maxClusterBytes + utf8.UTFMax]byte
}

func (p *Parser) runSequence(t *Terminal, sequence []byte, key csiKey) {
	if p.emulator == nil {
		p.emulator = p.newEmulator()
	}
	p.target, p.key = t, key
	_, _ = p.emulator.Write(sequence) // fails only after Close
}

func (p *Parser) newEmulator() *vt.Emulator {
	e := vt.NewEmulator(1, 1)
	// x/vt's own replies are never read, so writing one would block.
	_ = e.InputPipe().(io.Closer).Close()
	for name, handle := range newCSIHandlers() {
		e.RegisterCsiHandler(encodeCommand(name), func(params ansi.Params) bool {
			p.cache.insert(p.key, handle, params)
			handle(p.target, parameters(params))
			return true
		})
	}
	for name, handle := range newEscapeHandlers() {
		e.RegisterEscHandler(encodeCommand(name), func() bool {
			handle(p.target)
			return true
		})
	}
	return e
}

// encodeCommand returns x/ansi's code for a sequence that is written without its parameters, such as "?$p".
func encodeCommand(name string) int {
	var marker, intermediate byte
	last := len(name) - 1
	for _, b := range []byte(name[:last]) {
		if isIntermediate(b) {
			intermediate = b
		} else {
			marker = b
		}
	}
	return ansi.Command(marker, intermediate, name[last])
}

// parameters are the numeric parameters of a CSI.
type parameters ansi.Params

// get returns parameter i, or 0 if it was omitted.
func (p parameters) get(i int) int {
	if i >= len(p) {
		return 0
	}
	return p[i].Param(0)
}

// getOrDefault returns parameter i, or fallback if it is 0 or omitted.
func (p parameters) getOrDefault(i, fallback int) int {
	if n := p.get(i); n > 0 {
		return n
	}
	return fallback
}

// getCount returns the first parameter as a repeat count.
func (p parameters) getCount() int { return p.getOrDefault(0, 1) }
