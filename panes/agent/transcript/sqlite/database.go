// Package sqlite reads rows from an SQLite database that another process is writing. It takes no locks and writes
// nothing: a read that a concurrent checkpoint invalidates is retried.
//
// The formats are those of https://sqlite.org/fileformat2.html and https://sqlite.org/walformat.html.
package sqlite

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"syscall"
)

const (
	fileHeaderSize = 100
	magic          = "SQLite format 3\x00"
	// maxAttempts bounds the retries of a read that checkpoints keep invalidating.
	maxAttempts = 3
)

var errMalformed = errors.New("the database is malformed")

// A Snapshot is a database as of one commit. After its first error, which Read returns, it has no more rows.
type Snapshot struct {
	file *os.File
	wal  writeAheadLog
	// usableSize is pageSize minus the bytes reserved at the end of each page.
	pageSize, usableSize int
	// maxPageCount bounds every traversal, because a corrupt file can have a cycle.
	maxPageCount int
	schema       map[string]schemaEntry
	err          error
}

// Read calls read with a snapshot of the database at path, and retries if the snapshot became inconsistent. The data
// that read collects is valid only if Read returns nil.
func Read(path string, read func(*Snapshot)) error {
	for range maxAttempts {
		if consistent, err := readOnce(path, read); consistent {
			return err
		}
	}
	return fmt.Errorf("read %s: the database changed during each of %d attempts", path, maxAttempts)
}

func readOnce(path string, read func(*Snapshot)) (consistent bool, err error) {
	file, err := openNonBlocking(path)
	if err != nil {
		return true, err
	}
	defer func() { _ = file.Close() }()
	s := &Snapshot{file: file}
	defer s.wal.close()
	if !s.wal.open(path) {
		return false, nil
	}
	s.readHeader()
	s.readSchema()
	read(s)
	if s.err != nil {
		err = fmt.Errorf("%s: %w", path, s.err)
	}
	return s.wal.isStillValid(path), err
}

// openNonBlocking does not wait for a writer if path is a pipe.
func openNonBlocking(path string) (*os.File, error) {
	return os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
}

func (s *Snapshot) setError(err error) {
	if s.err == nil {
		s.err = err
	}
}

func (s *Snapshot) readHeader() {
	header := make([]byte, fileHeaderSize)
	info, statErr := s.file.Stat()
	_, readErr := s.file.ReadAt(header, 0)
	if statErr != nil || readErr != nil || !bytes.HasPrefix(header, []byte(magic)) {
		s.setError(errors.New("not an SQLite database"))
		return
	}
	s.pageSize = int(binary.BigEndian.Uint16(header[16:]))
	if s.pageSize == 1 {
		s.pageSize = 1 << 16
	}
	s.usableSize = s.pageSize - int(header[20])
	const minUsableSize = 480
	if s.usableSize < minUsableSize {
		s.setError(errMalformed)
		return
	}
	s.maxPageCount = int(info.Size())/s.pageSize + s.wal.frameCount
}

// readPage returns the usable part of a page, or nil after an error.
func (s *Snapshot) readPage(number uint32) []byte {
	if s.err != nil {
		return nil
	}
	file, offset := s.file, (int64(number)-1)*int64(s.pageSize)
	if walOffset, found := s.wal.findPage(number, s.pageSize); found {
		file, offset = s.wal.file, walOffset
	}
	page := make([]byte, s.usableSize)
	if _, err := file.ReadAt(page, offset); err != nil {
		s.setError(fmt.Errorf("read page %d: %w", number, err))
		return nil
	}
	return page
}
