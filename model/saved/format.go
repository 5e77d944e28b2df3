// Package saved defines, encodes and validates the file from which a background session is restored. Every later
// release must be able to read the format. The package does no I/O: see package store.
package saved

import (
	"bytes"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"fmt"
	"strings"
	"time"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"magmux/sockapi"
)

const (
	// Version increases with any change to the format, even an addition: a release that ignored a field would lose it
	// at its next save.
	Version = 2
	// MaxFileSize is the size limit in bytes, which allows a 64 KiB command for every pane.
	MaxFileSize = 16 << 20
	// MaxPanes counts a full layout and both drawers.
	MaxPanes = MaxTiledPanes + 2
	// MaxTiledPanes is the maximum number of panes in a layout.
	MaxTiledPanes = 256
)

// A Session is the contents of a saved file.
type Session struct {
	Version int       `json:"version"`
	SavedAt time.Time `json:"saved,omitzero"`
	// Dir is the working directory of new panes.
	Dir    string `json:"dir,omitempty"`
	Layout string `json:"layout"`
	Master Master `json:"master"`
	// StatusBar is StatusBarShown or StatusBarHidden, or empty if the user has not chosen.
	StatusBar string `json:"statusBar,omitempty"`
	// Focus is a pane id. A drawer is visible while it has the focus.
	Focus int    `json:"focus"`
	Panes []Pane `json:"panes"`
	// Tree contains every pane except the drawers. Its order is the slot order of a named layout.
	Tree *Node `json:"tree"`
}

// The values of StatusBar, Drawer and Split.
const (
	StatusBarShown  = "shown"
	StatusBarHidden = "hidden"

	ShellDrawer  = "shell"
	ClaudeDrawer = "claude"

	SideBySide = "side-by-side"
	Stacked    = "stacked"
)

// Master holds the size of the master area.
type Master struct {
	Percent int `json:"percent"`
	Count   int `json:"count"`
}

// A Pane is the state of a pane that persists after its process ends.
type Pane struct {
	ID      int    `json:"id"`
	UID     string `json:"uid,omitempty"`
	Label   string `json:"label,omitempty"`
	Drawer  string `json:"drawer,omitempty"`
	Dir     string `json:"dir,omitempty"`
	Private bool   `json:"private,omitzero"`
	// SilenceSeconds is the threshold of the silence monitor.
	SilenceSeconds int `json:"silence,omitzero"`
	// Command is the pane's initial command, or nil for a shell.
	Command *Command `json:"command,omitzero"`
	// Resume is the command that resumes the pane's agent.
	Resume *Command `json:"resume,omitzero"`
}

// A Command is a shell command line and its working directory.
type Command struct {
	Line string `json:"line"`
	Dir  string `json:"dir,omitempty"`
	// EnvNames lists the command's extra environment variables. Their values are never saved.
	EnvNames []string `json:"envNames,omitempty"`
}

// A Node is a pane, the control panel, or a split in two.
type Node struct {
	Pane  *int   `json:"pane,omitzero"`
	Panel bool   `json:"panel,omitzero"`
	Split string `json:"split,omitempty"`
	// Ratio is the share of First, which is on the left or on top.
	Ratio  float64 `json:"ratio,omitzero"`
	First  *Node   `json:"first,omitzero"`
	Second *Node   `json:"second,omitzero"`
}

var errTooLarge = fmt.Errorf("it is larger than %d MiB", MaxFileSize>>20)

// Encode returns the file contents for s. It rejects any session that Decode would reject.
func Encode(s Session) ([]byte, error) {
	if err := s.validate(); err != nil {
		return nil, err
	}
	// Version 2 adds byte strings. A file that needs none stays readable by releases that have only version 1.
	s.Version = 1
	file, err := sockapi.MarshalLine(s, jsontext.WithIndent("  "), jsontext.AllowInvalidUTF8(false))
	if err != nil {
		s.Version = Version
		file, err = sockapi.MarshalLine(s, jsontext.WithIndent("  "), sockapi.ByteStringOptions)
	}
	if len(file) > MaxFileSize {
		return nil, errTooLarge
	}
	return file, err
}

// decodeOptions accept an unpaired surrogate escape, as every release has.
var decodeOptions = json.JoinOptions(sockapi.DecodeOptions, sockapi.ByteStringOptions, jsontext.AllowInvalidUTF8(true))

// Decode rejects the whole file on any error: a misspelled "private" must not leave a pane public.
func Decode(file []byte) (s Session, err error) {
	if len(file) > MaxFileSize {
		return s, errTooLarge
	}
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), file)
	if err != nil || !utf8.Valid(text) {
		return s, newDamagedError(errors.New("it is not UTF-8 text"))
	}
	var head struct{ Version int }
	switch err := json.Unmarshal(text, &head, decodeOptions); {
	case err != nil:
		return s, newDamagedError(describeJSONError(err, text))
	case head.Version > Version:
		return s, fmt.Errorf("it is from a newer magmux, in format %d, and this one reads up to %d",
			head.Version, Version)
	case head.Version < 1:
		return s, newDamagedError(errors.New("it has no version"))
	}
	if err := json.Unmarshal(text, &s, decodeOptions, json.RejectUnknownMembers(true)); err != nil {
		return Session{}, newDamagedError(describeJSONError(err, text))
	}
	s.normalizeKeywords()
	if err := s.validate(); err != nil {
		return Session{}, newDamagedError(err)
	}
	return s, nil
}

// normalizeKeywords trims and lowercases the enumerated values.
func (s *Session) normalizeKeywords() {
	normalize := func(word *string) { *word = strings.ToLower(strings.TrimSpace(*word)) }
	normalize(&s.Layout)
	normalize(&s.StatusBar)
	for i := range s.Panes {
		normalize(&s.Panes[i].Drawer)
	}
	for nodes := []*Node{s.Tree}; len(nodes) > 0; nodes = nodes[1:] {
		if n := nodes[0]; n != nil {
			normalize(&n.Split)
			nodes = append(nodes, n.First, n.Second)
		}
	}
}

func newDamagedError(cause error) error { return fmt.Errorf("it is damaged: %w", cause) }

// describeJSONError rewrites err with a line number in place of the offset, and without Go type names.
func describeJSONError(err error, text []byte) error {
	getLine := func(offset int64) int { return 1 + bytes.Count(text[:min(int(offset), len(text))], []byte("\n")) }
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		return fmt.Errorf("line %d: %w", getLine(syntax.ByteOffset), syntax.Err)
	}
	mismatch, ok := errors.AsType[*json.SemanticError](err)
	switch {
	case !ok:
		return err
	case errors.Is(err, json.ErrUnknownName):
		name := mismatch.JSONPointer.LastToken()
		return fmt.Errorf("line %d: unknown field %.40q", getLine(mismatch.ByteOffset), name)
	}
	return fmt.Errorf("line %d: unexpected %.40s", getLine(mismatch.ByteOffset), sockapi.DescribeValue(mismatch))
}
