package main

import (
	"fmt"
	"io"

	"magmux/sockapi/sanitize"
)

// A console prints all of the pilot's output. The text comes from models and endpoints, so it removes API keys and
// control characters.
type console struct {
	out  io.Writer
	keys secrets
}

func (c console) printf(format string, args ...any) {
	line := sanitize.SanitizeText(fmt.Sprintf(format, args...))
	_, _ = fmt.Fprintln(c.out, c.keys.redact(line)) // the run continues if the output is closed
}
