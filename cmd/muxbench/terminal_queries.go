//go:build linux

package main

import (
	"bytes"
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/charmbracelet/x/ansi"
)

// The terminal reports xterm's features, such as side margins and REP, so that each subject paints as it would on a
// real terminal.
const (
	primaryAttributes   = "\x1b[?64;1;2;6;9;15;16;17;18;21;22;28c"
	secondaryAttributes = "\x1b[>41;390;0c"
)

var fixedReplies = [...]struct{ query, answer string }{
	{"\x1b[c", primaryAttributes}, {"\x1b[0c", primaryAttributes},
	{"\x1b[>c", secondaryAttributes}, {"\x1b[>0c", secondaryAttributes},
	{"\x1b]10;?", "\x1b]10;rgb:ffff/ffff/ffff\x1b\\"}, {"\x1b]11;?", "\x1b]11;rgb:0000/0000/0000\x1b\\"},
	{ansi.RequestModeLeftRightMargin, "\x1b[?69;2$y"},
}

// A queryResponder replies to the queries in a terminal's output. It keeps only the last few bytes, because emulating a
// screen would take CPU time from the subjects.
type queryResponder struct{ recent []byte }

const recentBytes = 64

// respond returns the replies to the queries that end in chunk.
func (a *queryResponder) respond(chunk []byte) (replies string) {
	output := append(a.recent, chunk...)
	for at := 0; ; at++ {
		next := bytes.IndexByte(output[at:], ansi.ESC)
		if next < 0 {
			break
		}
		at += next
		// A query that was complete before this chunk has already been answered.
		if at >= len(a.recent) || getQueryReply(a.recent[at:], nil) == "" {
			replies += getQueryReply(output[at:], output[max(0, at-recentBytes):at])
		}
	}
	a.recent = append(output[:0], output[max(0, len(output)-recentBytes):]...)
	return replies
}

// getQueryReply returns the reply to the query at the start of text, or "".
func getQueryReply(text, before []byte) string {
	for _, fixed := range fixedReplies {
		if bytes.HasPrefix(text, []byte(fixed.query)) {
			return fixed.answer
		}
	}
	if bytes.HasPrefix(text, []byte(ansi.RequestCursorPositionReport)) {
		return ansi.CursorPositionReport(estimateCursor(before))
	}
	if mode, private := bytes.CutPrefix(text, []byte("\x1b[?")); private {
		if rest := bytes.TrimLeft(mode, "0123456789"); bytes.HasPrefix(rest, []byte("$p")) {
			return fmt.Sprintf("\x1b[?%s;0$y", mode[:len(mode)-len(rest)]) // not recognized
		}
	}
	return ""
}

// estimateCursor is correct for a program that measures a glyph: it assumes that a relative move ends in column 1.
func estimateCursor(output []byte) (row, column int) {
	row, column = 1, 1
	for lastWidth := 0; len(output) > 0; {
		chunk, width, n, _ := ansi.DecodeSequence(output, ansi.NormalState, nil)
		output = output[n:]
		params, isCSI := strings.CutPrefix(string(chunk[:len(chunk)-1]), "\x1b[")
		first, second, _ := strings.Cut(params, ";")
		switch final := chunk[len(chunk)-1]; {
		case width > 0:
			column, lastWidth = column+width, width
		case final < ' ', string(chunk) == ansi.ReverseIndex, isCSI && 'A' <= final && final <= 'G':
			column = 1
		case isCSI && final == 'H':
			row, column = parseCount(first), parseCount(second)
		case isCSI && final == 'd':
			row = parseCount(first)
		case isCSI && final == 'b':
			column += parseCount(first) * lastWidth
		}
	}
	return row, column
}

// parseCount parses a parameter whose default is 1.
func parseCount(param string) int {
	n, _ := strconv.Atoi(param)
	return cmp.Or(n, 1)
}
