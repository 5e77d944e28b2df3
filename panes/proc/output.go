package proc

import (
	"errors"
	"os"
	"time"

	"magmux/sockapi/nowait"
)

const (
	// BatchSize bounds one delivery of output, and so what a key may wait behind.
	BatchSize = 16 << 10
	// maxDrainBytes is more than a kernel holds for a terminal. Output past it, after
	// the program has exited, comes from something that it left in the background.
	maxDrainBytes = 1 << 20
)

// ReadOutput reads the program's output until its terminal closes or is transferred. It calls exited once, after all
// that the program itself printed.
//
// It alternates between two buffers, and reads at most batch() bytes, up to BatchSize, into each. The bytes passed to
// output stay valid until the next call has returned. While output blocks, so does the program.
func (p *Process) ReadOutput(batch func() int, output func([]byte), exited func(status int)) {
	reader := nowait.NewReader(p.raw)
	reader.IsTerminal, reader.GetReadLimit = true, batch
	// A program may close its terminal and open it again, so only its exit is final.
	reader.IsTransient = func(error) bool { return !p.hasExited() }
	buffer, spare := make([]byte, BatchSize), make([]byte, BatchSize)
	deliver := func(n int) {
		if n > 0 {
			p.delivering.Store(true)
			output(buffer[:n])
			p.delivering.Store(false)
			buffer, spare = spare, buffer
		}
	}
	readMore := func() bool {
		n, err := reader.Read(buffer)
		deliver(n)
		if errors.Is(err, os.ErrDeadlineExceeded) { // set by Wait or BeginTransfer
			err = p.master.SetReadDeadline(time.Time{})
		}
		return err == nil
	}

	for p.waitForTransfer() && !p.hasExited() && readMore() {
	}
	close(p.draining)
	if p.transferred.Load() {
		return
	}
	<-p.exited
	reader.IsTerminal = false
	for total, n := 0, 1; n > 0 && total < maxDrainBytes; total += n {
		n = reader.ReadNow(buffer)
		deliver(n)
	}
	exited(p.status)
	for readMore() {
	}
	p.closeMaster()
}

func (p *Process) hasExited() bool {
	select {
	case <-p.exited:
		return true
	default:
		return false
	}
}
