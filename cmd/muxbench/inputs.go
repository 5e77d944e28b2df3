//go:build linux

package main

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"sync"
)

// An input is a file that pane programs need. It is written on first use, so that -only skips the rest.
type input struct {
	name, path string
	write      func() error
	// references caches tmux's result for each window size. It is nil for an input on which emulators may differ.
	references map[window]expectation
}

func newInput(name string, content func() ([]byte, error)) *input {
	path := filepath.Join(scratchDir, name)
	return &input{name: name, path: path, write: sync.OnceValue(func() error {
		data, err := content()
		if err != nil {
			return err
		}
		return os.WriteFile(path, data, 0o600)
	})}
}

// enableCheck makes each flood of in compare magmux's screen and history with tmux's.
func enableCheck(in *input) *input {
	in.references = map[window]expectation{}
	return in
}

func (in *input) getReference(w window) (expected expectation, err error) {
	expected, known := in.references[w]
	if !known {
		expected, err = computeReference(in.path, w)
		if err == nil {
			in.references[w] = expected
		}
	}
	return expected, err
}

func newGeneratedInput(name string, unit workload, size int) *input {
	return newInput(name, func() ([]byte, error) { return generate(unit, size), nil })
}

// newRepeatedInput repeats real output up to size bytes.
func newRepeatedInput(name string, size int, content func() ([]byte, error)) *input {
	return newInput(name, func() ([]byte, error) {
		data, err := content()
		if err != nil {
			return nil, err
		}
		if len(data) == 0 {
			return nil, fmt.Errorf("the input %s is empty", name)
		}
		return bytes.Repeat(replaceMarks(data), size/len(data)+1), nil
	})
}

// replaceMarks replaces the glyphs that would end a flood early.
func replaceMarks(data []byte) []byte {
	return []byte(strings.NewReplacer(string(markDone), "§", string(markRepeated), "§").Replace(string(data)))
}

// newExecutableAlias is a symlink to this executable, so that a pane program is detected as the program called name.
func newExecutableAlias(name string) *input {
	path := filepath.Join(scratchDir, name)
	return &input{
		name: name, path: path, write: sync.OnceValue(func() error { return os.Symlink(executablePath, path) }),
	}
}

// newAnimationContent generates one second of frames, limited to 16 MB.
func newAnimationContent(w window) func() ([]byte, error) {
	return func() ([]byte, error) {
		const cellBytes = 38
		frame := newAnimationWorkload(w)
		return generate(func(out *bytes.Buffer, r *rand.Rand) {
			frame(out, r)
			out.WriteString(chunkSeparator)
		}, applyShrink(min(60*w.cols*w.rows*cellBytes, 16e6))), nil
	}
}
