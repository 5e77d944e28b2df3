package model

import (
	"archive/tar"
	"bytes"
	"cmp"
	"compress/gzip"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"magmux/sockapi"
	"magmux/sockapi/expect"
)

// A recording is a session of a real agent with a mock model, at 100x30. Its archive has the terminal I/O
// (screen.cast), the changes to the agent's files (events.jsonl), and its final transcripts (home/).
type recording struct {
	Command string
	PID     int
	StartMS int64 `json:"start_ms"`

	files  map[string][]byte
	events []recordedEvent
}

// A recordedEvent is output ("o"), input ("i"), a marker of the expected state ("m"), or a change to a file.
type recordedEvent struct {
	T          float64
	Source     string
	Text, Path string
	Lines      int
	Content    jsontext.Value
}

func loadRecording(t testing.TB, path string) *recording {
	t.Helper()
	packed, err := os.ReadFile(path)
	expect.NoError(t, err)
	unpacked, err := gzip.NewReader(bytes.NewReader(packed))
	expect.NoError(t, err)
	r := &recording{files: map[string][]byte{}}
	for archive := tar.NewReader(unpacked); ; {
		header, err := archive.Next()
		if errors.Is(err, io.EOF) {
			break
		}
		expect.NoError(t, err)
		r.files[header.Name], err = io.ReadAll(archive)
		expect.NoError(t, err)
	}
	header, cast, _ := bytes.Cut(r.files["screen.cast"], []byte("\n"))
	expect.NoError(t, json.Unmarshal(header, r, sockapi.DecodeOptions))
	for line := range bytes.Lines(cast) {
		var s recordedEvent
		var event [3]any
		expect.NoError(t, json.Unmarshal(line, &event))
		s.T, s.Source, s.Text = event[0].(float64), event[1].(string), event[2].(string)
		r.events = append(r.events, s)
	}
	for line := range bytes.Lines(r.files["events.jsonl"]) {
		var s recordedEvent
		_ = json.Unmarshal(line, &s, sockapi.LenientDecodeOptions)
		if s.Source == "status" || s.Source == "transcript" {
			r.events = append(r.events, s)
		}
	}
	slices.SortStableFunc(r.events, func(a, b recordedEvent) int { return cmp.Compare(a.T, b.T) })
	return r
}

func (r *recording) getEventTime(s recordedEvent) time.Time {
	return time.UnixMilli(r.StartMS).Add(time.Duration(s.T * float64(time.Second)))
}

// changeFile writes the event's file under home, with the content and modification time that it had then.
func (r *recording) changeFile(t *testing.T, home string, s recordedEvent) {
	t.Helper()
	path, content := filepath.Join(home, s.Path), []byte(s.Content)
	if s.Source == "transcript" {
		lines := slices.Collect(bytes.Lines(r.files["home/"+strings.TrimPrefix(s.Path, ".")]))
		content = slices.Concat(lines[:min(s.Lines, len(lines))]...)
	}
	expect.NoError(t, os.MkdirAll(filepath.Dir(path), 0o700))
	expect.NoError(t, os.WriteFile(path, content, 0o600))
	expect.NoError(t, os.Chtimes(path, r.getEventTime(s), r.getEventTime(s)))
}
