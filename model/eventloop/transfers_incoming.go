package eventloop

import (
	"context"
	"errors"
	"io"
	"os"
	"time"

	"magmux/model/effect"
	"magmux/panes/proc"
	"magmux/panes/program"
	"magmux/sockapi"
	"magmux/sockapi/endpoint"
	"magmux/sockapi/nowait"
	"magmux/sockapi/peer"
)

// fetchTimeout is how long another session has to send a pane. It exceeds that session's timeout for the transfer.
const fetchTimeout = 15 * time.Second

// An incomingTransfer is the result of a Fetch. It holds the received descriptors until AcceptPane.
type incomingTransfer struct {
	effect.Fetched
	socket *os.File
	// files is nil for a mirror.
	files sockapi.Files
}

func (t *paneTransfers) fetchPane(e effect.Fetch) {
	t.dispatcher.Go(func() {
		transfer := &incomingTransfer{Run: e.Run}
		transfer.Err = transfer.requestPane(e)
		if errors.Is(transfer.Err, endpoint.ErrNoSession) {
			transfer.Err = sockapi.NoSuchPane.Errorf("it is not running")
		}
		t.dispatcher.Send(transfer)
	})
}

func (transfer *incomingTransfer) requestPane(e effect.Fetch) error {
	ctx, cancel := context.WithTimeout(context.Background(), fetchTimeout)
	defer cancel()
	conn, err := peer.Dial(ctx, endpoint.ResolveSocketPath(e.Sock))
	if err != nil {
		return err
	}
	defer conn.Close()
	var remoteEnd *os.File
	transfer.socket, remoteEnd, err = nowait.SocketPair()
	if err != nil {
		return err
	}
	defer func() { _ = remoteEnd.Close() }()
	if !e.Move {
		transfer.Transfer, _, err = peer.Exchange(ctx, conn, sockapi.Lend, e.Args, remoteEnd)
		return err
	}
	_, transfer.files, err = peer.Exchange(ctx, conn, sockapi.Yield, e.Args, remoteEnd)
	if err == nil {
		transfer.Transfer, err = readTransferFile(transfer.files)
	}
	return err
}

// addIncoming stores transfer. It sets transfer.Err if the pane's PTY is clientDevice, the attached terminal.
func (t *paneTransfers) addIncoming(transfer *incomingTransfer, clientDevice os.FileInfo) {
	t.incoming[transfer.Run] = transfer
	if transfer.Err == nil && clientDevice != nil && isSameDevice(transfer.Transfer.Terminal, clientDevice) {
		transfer.Err = errors.New("this session is being shown in that pane, and cannot be shown inside itself")
	}
}

// acceptPane completes the incoming transfer of run. If that fails, the transfer stays until Terminate closes it.
func (t *paneTransfers) acceptPane(run effect.RunID, hasTerminal bool) {
	switch transfer := t.incoming[run]; {
	case len(transfer.files) == 0:
		t.mirrors.openLink(run, transfer.socket, transfer.Transfer.Terminal)
	case proc.TryAcquireToken(transfer.files[proc.TokenFile]):
		t.adoptProcess(transfer, hasTerminal)
	default:
		err := sockapi.Timeout.Errorf("it has canceled the move")
		t.dispatcher.queueResult(effect.PaneAccepted{Run: run, Err: err})
		return
	}
	delete(t.incoming, run)
	t.dispatcher.queueResult(effect.PaneAccepted{Run: run})
}

// adoptProcess acknowledges transfer before it uses the PTY. If this process dies before the acknowledgement, the
// sender can therefore resume where it stopped.
func (t *paneTransfers) adoptProcess(transfer *incomingTransfer, hasTerminal bool) {
	socket, files, pane := transfer.socket, transfer.files, &transfer.Transfer
	_, _ = socket.Write([]byte{0}) // the transfer is valid even if the sender has died
	_ = files[proc.TokenFile].Close()
	state := proc.ProcessTransfer{
		PID: pane.PID, CommandPID: pane.CommandPID, Terminal: pane.Terminal, Input: pane.Input,
	}
	process := proc.Adopt(state, files[proc.MasterFile], files[proc.ExitStatusFile])
	t.processes.add(transfer.Run, process)
	t.files.inheritAgentLink(transfer.Run, pane.AgentLink, hasTerminal)
	t.dispatcher.Go(process.Wait)
	t.outputs.startReader(transfer.Run, process)
	t.dispatcher.Go(func() {
		defer func() { _ = socket.Close() }()
		if lateInput, _ := io.ReadAll(io.LimitReader(socket, proc.MaxQueuedBytes)); len(lateInput) > 0 {
			_ = process.Write(program.Input{Data: lateInput}, nil) // it fitted in the sender's queue of the same size
		}
	})
}
