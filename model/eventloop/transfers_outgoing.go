package eventloop

import (
	"errors"
	"io"
	"os"
	"syscall"

	"magmux/model/effect"
	"magmux/panes/proc"
	"magmux/sockapi"
)

// An outgoingTransfer is a process that is being offered to another session.
//
// The receiver writes a byte to socket once it has the token. The sender then writes the input that arrived after the
// offer, and closes socket.
type outgoingTransfer struct {
	run             effect.RunID
	processTransfer *proc.Transfer
	socket          *os.File
}

// A transferProgress is a message about an outgoing transfer, which may have ended since.
type transferProgress struct {
	transfer *outgoingTransfer
	// isFrozen is set if the process is ready to be offered. Otherwise the transfer must end.
	isFrozen bool
	// isReceiverClosed is set if the receiver closed the socket without an acknowledgement.
	isReceiverClosed bool
}

func (t *paneTransfers) freezeProcess(e effect.Freeze) {
	transfer := &outgoingTransfer{e.Run, t.processes.get(e.Run).BeginTransfer(), t.server.TakeFiles(e.Call)[0]}
	t.outgoing[e.Run] = transfer
	t.dispatcher.Go(func() {
		t.dispatcher.Send(transferProgress{transfer: transfer, isFrozen: transfer.processTransfer.WaitUntilPaused()})
	})
	t.dispatcher.Go(func() {
		_, err := transfer.socket.Read(make([]byte, 1))
		isClosed := errors.Is(err, io.EOF) || errors.Is(err, syscall.ECONNRESET)
		t.dispatcher.Send(transferProgress{transfer: transfer, isReceiverClosed: isClosed})
	})
}

func (t *paneTransfers) handleProgress(progress transferProgress) {
	switch run := progress.transfer.run; {
	case t.outgoing[run] != progress.transfer:
	case progress.isFrozen:
		t.dispatcher.queueResult(effect.Frozen{Run: run})
	default:
		t.endOutgoing(run, progress.isReceiverClosed)
	}
}

func (t *paneTransfers) offerProcess(e effect.OfferTransfer) {
	state, files, err := t.outgoing[e.Run].processTransfer.Offer()
	var transferFile *os.File
	if err == nil {
		e.Transfer.PID = state.PID
		e.Transfer.CommandPID = state.CommandPID
		e.Transfer.Terminal = state.Terminal
		e.Transfer.Input = state.Input
		e.Transfer.AgentLink = t.files.getAgentLink(e.Run)
		transferFile, err = writeTransferFile(e.Transfer)
	}
	if err != nil {
		sockapi.Files(files).Close()
		t.server.Reply(e.Call, nil, err)
		t.endOutgoing(e.Run, false)
		return
	}
	t.server.ReplyWithFiles(e.Call, sockapi.None{}, append(files, transferFile))
}

// endOutgoing commits any outgoing transfer of run if the receiver has accepted it, and otherwise rolls it back.
func (t *paneTransfers) endOutgoing(run effect.RunID, isReceiverClosed bool) {
	transfer := t.outgoing[run]
	if transfer == nil {
		return
	}
	delete(t.outgoing, run)
	isCommitted, lateInput := transfer.processTransfer.Finish(isReceiverClosed)
	if isCommitted {
		t.processes.remove(run)
		t.files.isAgentLinkExported = true
	}
	t.dispatcher.queueResult(effect.TransferEnded{Run: run, IsCommitted: isCommitted})
	t.dispatcher.Go(func() {
		_, _ = transfer.socket.Write(lateInput) // if the receiver has died, so has the pane
		_ = transfer.socket.Close()
	})
}
