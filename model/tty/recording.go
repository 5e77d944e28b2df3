package tty

import (
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"sync"
	"time"

	"magmux/panes/program"
	"magmux/sockapi"
	"magmux/sockapi/nowait"
)

const (
	// maxRecordingBacklog is the number of unwritten bytes at which a recording stops.
	maxRecordingBacklog = 32 << 20
	// recordingFlushTimeout bounds the wait for a recording's last events to be written.
	recordingFlushTimeout = time.Second
)

// A RecordingFile is an asciicast v2 file. Each session that the terminal attaches to appends to it.
type RecordingFile struct {
	*os.File
	StartTime  time.Time
	headerSize int64
}

type asciicastHeader struct {
	Version   int   `json:"version"`
	Width     int   `json:"width"`
	Height    int   `json:"height"`
	Timestamp int64 `json:"timestamp"`
	Env       struct {
		Term  string `json:"TERM"`
		Shell string `json:"SHELL"`
	} `json:"env"`
}

// CreateRecording creates a recording of t at path. It never overwrites a recording, because after a dropped
// connection the user is likely to repeat the same command line.
func CreateRecording(path string, t *Terminal) (*RecordingFile, error) {
	f := &RecordingFile{StartTime: time.Now()}
	header := asciicastHeader{Version: 2, Timestamp: f.StartTime.Unix()}
	header.Width, header.Height = t.Size()
	if header.Width == 0 || header.Height == 0 {
		header.Width, header.Height = 80, 24
	}
	header.Env.Term = program.Getenv(t.env, "TERM")
	header.Env.Shell = program.GetShell(t.env)
	headerLine, _ := sockapi.MarshalLine(header) // numbers and strings cannot fail to encode
	var err error
	if info, _ := os.Stat(path); info != nil && info.Mode().IsRegular() && info.Size() > 0 {
		err = fs.ErrExist
	} else {
		f.File, err = os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
		if err == nil {
			_, err = f.Write(headerLine)
		}
	}
	if err != nil {
		return nil, fmt.Errorf("cannot write --record %q: %w", path, unwrapPathError(err))
	}
	f.headerSize = int64(len(headerLine))
	return f, nil
}

// Close closes the file, and removes it if it has no events, so that it does not block the next attempt.
func (f *RecordingFile) Close() {
	if info, err := os.Lstat(f.Name()); err == nil && info.Mode().IsRegular() && info.Size() == f.headerSize {
		_ = os.Remove(f.Name())
	}
	_ = f.File.Close() // each write was checked
}

// A Recorder appends events to a RecordingFile without blocking its caller. A nil Recorder records nothing.
type Recorder struct {
	file      *os.File
	startTime time.Time

	mu          sync.Mutex
	events      []asciicastEvent
	backlogSize int
	// writerDone is closed when writeEvents returns, and is nil while that is not running.
	writerDone chan struct{}
	err        error
}

type asciicastEvent struct {
	elapsed    time.Duration
	code, data string
}

// NewRecorder continues the recording in file, whose duration so far is elapsed.
func NewRecorder(file *os.File, elapsed time.Duration) *Recorder {
	return &Recorder{file: file, startTime: time.Now().Add(-elapsed)}
}

// RecordResize records the terminal's size, if it is known.
func (r *Recorder) RecordResize(cols, rows int) {
	if r != nil && cols > 0 && rows > 0 {
		r.queueEvent("r", fmt.Sprint(cols, "x", rows))
	}
}

func (r *Recorder) recordOutput(data []byte) {
	if r != nil && len(data) > 0 {
		r.queueEvent("o", string(data))
	}
}

func (r *Recorder) queueEvent(code, data string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.backlogSize += len(data)
	if r.backlogSize > maxRecordingBacklog && r.err == nil {
		r.err = fmt.Errorf("more than %d MiB was waiting to be written", maxRecordingBacklog>>20)
	}
	if r.err != nil {
		return
	}
	r.events = append(r.events, asciicastEvent{time.Since(r.startTime), code, data})
	if r.writerDone == nil {
		r.writerDone = make(chan struct{})
		go r.writeEvents()
	}
}

func (r *Recorder) writeEvents() {
	encoder := jsontext.NewEncoder(r.file, sockapi.EncodeOptions)
	r.mu.Lock()
	defer r.mu.Unlock()
	for len(r.events) > 0 {
		e := r.events[0]
		r.events[0] = asciicastEvent{}
		r.events = r.events[1:]
		r.mu.Unlock()
		nowait.Yield()
		err := json.MarshalEncode(encoder, [...]any{float64(e.elapsed.Microseconds()) / 1e6, e.code, e.data})
		r.mu.Lock()
		r.backlogSize -= len(e.data)
		if err != nil {
			r.events = nil
			r.err = unwrapPathError(err)
		}
	}
	close(r.writerDone)
	r.writerDone = nil
}

// Flush waits up to recordingFlushTimeout for the queued events, and returns an error if any event is missing.
func (r *Recorder) Flush() error {
	if r == nil {
		return nil
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if writerDone := r.writerDone; writerDone != nil {
		r.mu.Unlock()
		select {
		case <-writerDone:
		case <-time.After(recordingFlushTimeout):
		}
		r.mu.Lock()
	}
	if r.writerDone != nil && r.err == nil {
		r.events = nil
		r.err = fmt.Errorf("writing the file timed out after %v", recordingFlushTimeout)
	}
	if r.err != nil {
		return fmt.Errorf("the recording is incomplete: %w", r.err)
	}
	return nil
}

// unwrapPathError removes the operation and the path from err, for a message that already names the file.
func unwrapPathError(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	return err
}
