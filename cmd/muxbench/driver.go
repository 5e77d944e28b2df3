//go:build linux

package main

import (
	"os/exec"
	"slices"
	"strings"
)

// paneID numbers a session's panes from 0, in the order in which they were opened.
type paneID int

// A driver sends requests to a running multiplexer, one at a time, over a persistent connection.
type driver interface {
	// list returns the panes that have a running process.
	list() reply[[]paneID]
	// capture returns the screen and up to history rows of history.
	capture(pane paneID, history int) reply[paneText]
	send(pane paneID, letter byte) error
	// open runs argv, whose words need no quoting, in a new pane.
	open(argv []string) reply[paneID]
	close(pane paneID) error
	// subscribeOutput requests a pane's raw output from now on. No request may follow it.
	subscribeOutput(pane paneID) (outputStream, error)
	// newCaptureCommand returns the multiplexer's own command that prints a pane's screen.
	newCaptureCommand(pane paneID) *exec.Cmd
}

// An outputStream is a stream of lines, some of which carry a pane's output.
type outputStream struct {
	*stream
	decode func(line []byte) (output []byte, err error)
}

// A reply is complete but not yet decoded, because the client's decoding cost differs between formats. It is valid
// until the driver's next request.
type reply[T any] struct {
	raw    []byte
	err    error
	decode func(raw []byte) (T, error)
}

func (r reply[T]) decodeValue() (zero T, err error) {
	if r.err != nil {
		return zero, r.err
	}
	return r.decode(r.raw)
}

// paneText is a pane's text, without trailing blanks or blank rows at the bottom of the screen.
type paneText struct {
	history []string // oldest first
	screen  []string
}

func (c paneText) containsGlyph(glyph rune) bool {
	return slices.ContainsFunc(c.screen, func(row string) bool { return strings.ContainsRune(row, glyph) })
}
