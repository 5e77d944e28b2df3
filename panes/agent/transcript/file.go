// Package transcript finds the files in which an agent's process records its session, and reads them as they grow.
//
// A transcript is bound to a process, never selected for being the newest: by the session id that the process reports
// if there is one, and otherwise by directory, time and prompt.
package transcript

import (
	"bytes"
	"errors"
	"io"
	"math"
	"os"
	"syscall"

	"magmux/panes/agent"
	"magmux/sockapi/nowait"
)

const (
	// chunkSize is the number of bytes read before yielding to other goroutines.
	chunkSize = 96 << 10
	// comparedSize is the number of bytes compared to detect that a file was replaced.
	comparedSize = 256
	// maxLineSize is the size of the largest record that is parsed.
	maxLineSize = 16 << 20
	// maxTailSize is the largest distance from the end of a transcript that is read.
	maxTailSize = 32 << 20
)

// A file is a transcript and the read position in it.
type file struct {
	store  *agent.Store
	path   string
	log    *agent.Log
	offset int64
	// lastBytes are the bytes that end at offset. If the file's bytes there differ, it has been replaced.
	lastBytes []byte
	// lastMessage is the read position in a database, which has no offset.
	lastMessage messageKey
	// partialLine is a line that is still being written. While isSkippingLine is true, the line is discarded.
	partialLine    []byte
	isSkippingLine bool
	// unread has at most maxUnreadCount exchanges that takeUnread has not returned yet.
	unread         []agent.Exchange
	maxUnreadCount int
	// skipsInternal excludes internal exchanges from unread.
	skipsInternal bool
}

// openRegularFile opens path and returns its size. It rejects other file types, as reading a pipe could block forever.
func openRegularFile(path string) (*os.File, int64, error) {
	f, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, 0, err
	}
	info, err := f.Stat()
	if err != nil || !info.Mode().IsRegular() {
		return nil, 0, errors.Join(errors.New(path+" is not a regular file"), err, f.Close())
	}
	return f, info.Size(), nil
}

// readSmallFile returns at most chunkSize bytes of path, or nil if it cannot be read.
func readSmallFile(path string) []byte {
	f, _, err := openRegularFile(path)
	if err != nil {
		return nil
	}
	defer func() { _ = f.Close() }()
	data, _ := io.ReadAll(io.LimitReader(f, chunkSize))
	return data
}

// openTail reads just enough of a transcript's end to have its last exchangeCount exchanges.
func openTail(store *agent.Store, path string, exchangeCount int) (*file, error) {
	return readTail(file{store: store, path: path, maxUnreadCount: maxUnread}, exchangeCount)
}

// readTail is openTail for a copy of template, which has read nothing.
func readTail(template file, exchangeCount int) (*file, error) {
	newFile := func() *file {
		t := template
		t.log = t.store.NewLog()
		return &t
	}
	if template.store.Database {
		t := newFile()
		if err := t.readSession(exchangeCount + maxUnread); err != nil { // prompts that were queued share an exchange
			return nil, err
		}
		return t, nil
	}
	f, size, err := openRegularFile(template.path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = f.Close() }()
	for window := int64(2 * chunkSize); ; window = min(4*window, maxTailSize) {
		t := newFile()
		if size > window {
			head := newFile()
			head.readUntil(f, chunkSize)
			t.log.Dir, t.log.SessionID, t.log.StartsMidFile = head.log.Dir, head.log.SessionID, true
			t.skipTo(size - window)
		}
		t.readUntil(f, size)
		if len(t.unread) >= exchangeCount || size <= window || window == maxTailSize {
			return t, nil
		}
	}
}

// skipTo sets the read position to the first line that starts at or after offset.
func (t *file) skipTo(offset int64) {
	t.offset = max(0, offset-1)
	t.partialLine = nil
	t.isSkippingLine = offset > 0
	t.lastBytes = nil
}

// readAppended reads the data that was appended since the last read.
func (t *file) readAppended() {
	if t.store.Database {
		_ = t.readSession(math.MaxInt) // the next poll tries again
		return
	}
	f, size, err := openRegularFile(t.path)
	if err != nil {
		return
	}
	defer func() { _ = f.Close() }()
	if size < t.offset || t.isReplaced(f) || size-t.offset > maxTailSize {
		t.skipTo(size - maxLineSize)
	}
	t.readUntil(f, size)
}

func (t *file) isReplaced(f io.ReaderAt) bool {
	current := make([]byte, len(t.lastBytes))
	_, _ = f.ReadAt(current, t.offset-int64(len(current))) // a short read differs too
	return !bytes.Equal(current, t.lastBytes)
}

func (t *file) readUntil(f io.ReaderAt, end int64) {
	buffer := make([]byte, max(0, min(chunkSize, end-t.offset)))
	for t.offset < end {
		n, _ := f.ReadAt(buffer, t.offset)
		if n == 0 {
			return
		}
		t.offset += int64(n)
		t.lastBytes = append(t.lastBytes[:0], buffer[max(0, n-comparedSize):n]...)
		t.addLines(buffer[:n])
		if n == chunkSize {
			nowait.Yield()
		}
	}
}

func (t *file) addLines(data []byte) {
	for line := range bytes.Lines(data) {
		t.isSkippingLine = t.isSkippingLine || len(t.partialLine)+len(line) > maxLineSize
		if t.isSkippingLine {
			t.partialLine, t.isSkippingLine = nil, line[len(line)-1] != '\n'
		} else {
			t.partialLine = append(t.partialLine, line...)
			if line[len(line)-1] == '\n' {
				t.log.AddLine(t.partialLine)
				t.partialLine = nil
			}
		}
	}
	t.collectChanged()
}

// collectChanged moves the log's changed exchanges to unread.
func (t *file) collectChanged() {
	for _, e := range t.log.TakeChangedExchanges() {
		switch last := len(t.unread) - 1; {
		case e.Internal && t.skipsInternal:
		case last >= 0 && t.unread[last].Seq == e.Seq:
			t.unread[last] = e
		default:
			t.unread = append(t.unread[max(0, len(t.unread)+1-t.maxUnreadCount):], e)
		}
	}
}

func (t *file) takeUnread() []agent.Exchange {
	unread := t.unread
	t.unread = nil
	return unread
}
