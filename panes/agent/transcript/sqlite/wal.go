package sqlite

import (
	"bytes"
	"encoding/binary"
	"os"
)

const (
	walHeaderSize, frameHeaderSize = 32, 24
	// The index starts with two copies of its header, and then the progress of the checkpoint.
	indexCopySize, indexHeaderSize = 48, 136
	// Each block of the index starts with the page numbers of its frames. In the first, they follow the header.
	indexBlockSize, framesPerBlock = 32768, 4096
)

// A writeAheadLog has the committed pages that are newer than those of the database file.
type writeAheadLog struct {
	file *os.File
	indexHeader
	// frames has the index of the latest frame of each page.
	frames map[uint32]int
}

// An indexHeader is the start of the log's index, the file "-shm". It is zero if there is no index.
type indexHeader struct {
	frameCount int
	// salt changes whenever the log restarts.
	salt [8]byte
	// checkpointedCount is how many frames a checkpoint has begun to copy to the database file.
	checkpointedCount int
}

// readIndexHeader reports false while a writer is changing the header.
func readIndexHeader(index *os.File) (header indexHeader, ok bool) {
	data := make([]byte, indexHeaderSize)
	if _, err := index.ReadAt(data, 0); err != nil {
		return header, true
	}
	header = indexHeader{
		frameCount:        int(binary.NativeEndian.Uint32(data[16:])),
		salt:              [8]byte(data[32:]),
		checkpointedCount: int(binary.NativeEndian.Uint32(data[128:])),
	}
	return header, bytes.Equal(data[:indexCopySize], data[indexCopySize:2*indexCopySize])
}

// open reads the index of the database at path, and reports false if that should be tried again.
func (w *writeAheadLog) open(path string) bool {
	index, err := openNonBlocking(path + "-shm")
	if err != nil {
		return true // no process has the database open
	}
	defer func() { _ = index.Close() }()
	header, ok := readIndexHeader(index)
	if !ok || header.frameCount == 0 {
		w.indexHeader = header
		return ok
	}
	file, err := openNonBlocking(path + "-wal")
	if err != nil {
		return false
	}
	w.file, w.indexHeader, w.frames = file, header, map[uint32]int{}
	const entrySize = 4
	block := make([]byte, framesPerBlock*entrySize)
	for frame := range w.frameCount {
		slot := frame + indexHeaderSize/entrySize
		if frame == 0 || slot%framesPerBlock == 0 {
			if _, err := index.ReadAt(block, int64(slot/framesPerBlock)*indexBlockSize); err != nil {
				return false
			}
		}
		w.frames[binary.NativeEndian.Uint32(block[slot%framesPerBlock*entrySize:])] = frame
	}
	return true
}

func (w *writeAheadLog) findPage(number uint32, pageSize int) (offset int64, found bool) {
	frame, found := w.frames[number]
	return walHeaderSize + int64(frame)*int64(frameHeaderSize+pageSize) + frameHeaderSize, found
}

// isStillValid reports whether no page of the snapshot has been overwritten since open: the log has not
// restarted, and no later frame has been copied to the database file.
func (w *writeAheadLog) isStillValid(path string) bool {
	index, err := openNonBlocking(path + "-shm")
	if err != nil {
		return w.indexHeader == indexHeader{}
	}
	defer func() { _ = index.Close() }()
	current, ok := readIndexHeader(index)
	return ok && current.salt == w.salt && current.checkpointedCount <= w.frameCount
}

func (w *writeAheadLog) close() {
	if w.file != nil {
		_ = w.file.Close()
	}
}
