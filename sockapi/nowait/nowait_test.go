package nowait

import (
	"bytes"
	"errors"
	"io"
	"os"
	"runtime"
	"syscall"
	"testing"
	"time"
)

func createPipe(t *testing.T) (r, w *os.File, rawR, rawW syscall.RawConn) {
	t.Helper()
	r, w, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _, _ = r.Close(), w.Close() })
	rawR, _ = r.SyscallConn()
	rawW, _ = w.SyscallConn()
	return r, w, rawR, rawW
}

func TestWriteIsPartialWhenFullAndReaderReadsAll(t *testing.T) {
	_, w, rawR, rawW := createPipe(t)
	data := bytes.Repeat([]byte("0123456789"), 1<<20)
	n := Write(rawW, data)
	if more := Write(rawW, data[n:]); n == 0 || n == len(data) || more != 0 {
		t.Fatalf("wrote %d of %d, and then %d", n, len(data), more)
	}
	go func() {
		_, _ = w.Write(data[n:])
		_ = w.Close()
	}()
	if actual, err := io.ReadAll(NewReader(rawR)); err != nil || !bytes.Equal(actual, data) {
		t.Errorf("read %d of %d bytes: %v", len(actual), len(data), err)
	}
}

func TestReadNowNeverBlocksAndIgnoresDeadline(t *testing.T) {
	r, _, rawR, rawW := createPipe(t)
	reader, buffer := NewReader(rawR), make([]byte, 8)
	if n := reader.ReadNow(buffer); n != 0 {
		t.Errorf("an empty pipe gave %d bytes", n)
	}
	Write(rawW, []byte("late"))
	_ = r.SetReadDeadline(time.Unix(1, 0))
	if _, err := reader.Read(buffer); !errors.Is(err, os.ErrDeadlineExceeded) {
		t.Errorf("past its deadline, Read gave %v", err)
	}
	if actual := string(buffer[:reader.ReadNow(buffer)]); actual != "late" {
		t.Errorf("past its deadline, ReadNow gave %q", actual)
	}
}

func TestYieldSchedulesReadyReader(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	_, _, rawR, rawW := createPipe(t)
	waiting, readDone := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(readDone)
		first := true
		_ = rawR.Read(func(uintptr) bool {
			if first {
				first = false
				close(waiting)
				return false
			}
			return true
		})
	}()
	<-waiting
	Write(rawW, []byte("key"))
	for range 10 { // with Gosched it would take thousands
		Yield()
	}
	select {
	case <-readDone:
	default:
		t.Error("the reader has not run")
	}
}
