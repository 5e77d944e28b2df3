package proc

import (
	"cmp"
	"errors"
	"os"
	"sync"
	"time"

	"magmux/panes/program"
)

// The indexes of the descriptors that transfer a process.
//
// The token is a pipe that contains one byte and has no writer. The side that reads the byte owns the process, and the
// other side reads EOF. The decision is atomic, and either side can learn it after the other has exited.
const (
	MasterFile = iota
	TokenFile
	ExitStatusFile
	TransferFileCount
)

// A Transfer pauses a process's I/O while it is offered to another session: its terminal is not read, and its input is
// only queued.
type Transfer struct {
	process *Process
	// ReadOutput closes paused once it has delivered all that it read. Finish closes finished.
	paused, finished chan struct{}

	mu    sync.Mutex
	token *os.File
	// offeredBytes is the length of the input that was sent with the offer.
	offeredBytes int
}

// A ProcessTransfer is what another session needs of a process, beside its descriptors.
type ProcessTransfer struct {
	// PID is the session leader's. CommandPID is the program's, or 0 from a version that has no supervisor.
	PID, CommandPID int
	Terminal        string
	// Input is the queued input that has not been written to the program.
	Input []byte
}

// BeginTransfer starts a transfer, which must be finished before the next.
func (p *Process) BeginTransfer() *Transfer {
	h := &Transfer{process: p, paused: make(chan struct{}), finished: make(chan struct{})}
	p.setInputPaused(true)
	p.transfer.Store(h)
	_ = p.master.SetReadDeadline(time.Now())
	return h
}

// WaitUntilPaused waits for the last output to be delivered. It returns false if the program exits or the transfer
// finishes first.
func (h *Transfer) WaitUntilPaused() bool {
	select {
	case <-h.paused:
		return true
	case <-h.finished:
	case <-h.process.draining:
	}
	return false
}

// waitForTransfer waits for any transfer to finish, and reports whether this session still owns the process.
func (p *Process) waitForTransfer() bool {
	for h := p.transfer.Load(); h != nil && !p.transferred.Load(); h = p.transfer.Load() {
		close(h.paused)
		<-h.finished
	}
	return !p.transferred.Load()
}

func (p *Process) setInputPaused(paused bool) {
	p.input.mu.Lock()
	defer p.input.mu.Unlock()
	p.input.paused = paused
	p.startFlushing()
}

func (p *Process) getUnwrittenInput() (input []byte) {
	p.input.mu.Lock()
	defer p.input.mu.Unlock()
	for _, item := range p.input.items {
		input = append(input, item.Data[item.written:]...)
	}
	return input
}

// Offer returns the arguments for Adopt. The caller must close files.
func (h *Transfer) Offer() (state ProcessTransfer, files []*os.File, err error) {
	p := h.process
	h.mu.Lock()
	defer h.mu.Unlock()
	if p.transfer.Load() != h {
		return state, nil, program.ErrClosed
	}
	exitStatusPipe, err := p.exitStatusPipe.openReadEnd()
	if err != nil {
		return state, nil, err
	}
	h.token, err = newToken()
	if err != nil {
		return state, nil, err
	}
	files, err = duplicateFiles(p.master, h.token, exitStatusPipe)
	if err != nil {
		return state, nil, err
	}
	state = ProcessTransfer{PID: p.leaderPID, CommandPID: p.pid, Terminal: p.terminalPath, Input: p.getUnwrittenInput()}
	h.offeredBytes = len(state.Input)
	return state, files, nil
}

func newToken() (*os.File, error) {
	token, in, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	_, err = in.Write([]byte{0})
	err = errors.Join(err, in.Close())
	if err != nil {
		return nil, errors.Join(err, token.Close())
	}
	return token, nil
}

// TryAcquireToken reports whether this side owns the process. It never blocks.
func TryAcquireToken(token *os.File) bool {
	n, _ := token.Read(make([]byte, 1))
	return n == 1
}

func duplicateFiles(files ...*os.File) (copies []*os.File, err error) {
	for _, file := range files {
		raw, _ := file.SyscallConn() // fails only for a nil file
		var dup *os.File
		closed := raw.Control(func(fd uintptr) { dup, err = DuplicateNonblocking(int(fd)) })
		err = errors.Join(closed, err)
		if err != nil {
			for _, each := range copies {
				_ = each.Close()
			}
			return nil, err
		}
		copies = append(copies, dup)
	}
	return copies, nil
}

// Finish resumes the process's I/O, unless the other side has acquired the token. In that case it releases the process,
// and returns the input queued after the offer. receiverDied overrides the token, for a receiver that is known to have
// died without using the terminal.
func (h *Transfer) Finish(receiverDied bool) (transferred bool, lateInput []byte) {
	p := h.process
	h.mu.Lock()
	defer h.mu.Unlock()
	if p.transfer.Load() != h {
		return p.transferred.Load(), nil
	}
	if h.token != nil {
		transferred = !TryAcquireToken(h.token) && !receiverDied
		_ = h.token.Close()
	}
	p.transferred.Store(transferred)
	if transferred {
		lateInput = p.getUnwrittenInput()[h.offeredBytes:]
		p.input.mu.Lock()
		p.input.dropAll()
		p.input.mu.Unlock()
		p.closeMaster()
		p.endOwnership()
	} else {
		p.setInputPaused(false)
	}
	p.transfer.Store(nil)
	close(h.finished)
	return transferred, lateInput
}

// finishTransfer finishes any transfer, and reports whether another session owns the process.
func (p *Process) finishTransfer() bool {
	if h := p.transfer.Load(); h != nil {
		h.Finish(false)
	}
	return p.transferred.Load()
}

// Adopt takes over a process whose token this side has acquired. The caller must call Wait.
func Adopt(state ProcessTransfer, master, exitStatusPipe *os.File) *Process {
	p := newProcess(master, state.Terminal)
	p.pid, p.leaderPID = cmp.Or(state.CommandPID, state.PID), state.PID
	p.adopted, p.exitStatusPipe.readEnd = true, exitStatusPipe
	if len(state.Input) > 0 {
		p.input.mu.Lock()
		defer p.input.mu.Unlock()
		p.enqueue(&queuedInput{Data: state.Input})
	}
	return p
}

// TerminalPath returns the path of the program's side of its terminal.
func (p *Process) TerminalPath() string { return p.terminalPath }
