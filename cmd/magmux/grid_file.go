package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"magmux/model/session"
)

// maxGridFileSize is far more than is needed for the commands that fit on any screen.
const maxGridFileSize = 1 << 20

// readGridFile reads a command from each line that is neither blank nor a # comment.
func readGridFile(path string) ([]session.Command, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, errors.Unwrap(err)
	}
	defer func() { _ = file.Close() }()
	decoded := transform.NewReader(file, unicode.BOMOverride(transform.Nop))
	data, err := io.ReadAll(io.LimitReader(decoded, maxGridFileSize+1))
	if err != nil {
		return nil, err
	}
	if len(data) > maxGridFileSize {
		return nil, fmt.Errorf("it is larger than %d MiB", maxGridFileSize>>20)
	}
	var commands []session.Command
	for i, line := range strings.Split(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(data)), "\n") {
		if strings.ContainsRune(line, 0) {
			return nil, fmt.Errorf("line %d contains a NUL: save the file as UTF-8 text", i+1)
		}
		line = strings.TrimSpace(line)
		if line != "" && line[0] != '#' {
			commands = append(commands, session.Command{Line: line})
		}
	}
	if len(commands) == 0 {
		return nil, errors.New("it has no commands")
	}
	return commands, nil
}
