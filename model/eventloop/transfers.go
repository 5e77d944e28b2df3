package eventloop

import (
	"magmux/model/effect"
	"magmux/sockapi/server"
)

// paneTransfers moves panes to and from other sessions, and fetches the panes to mirror. Only the loop accesses it.
type paneTransfers struct {
	dispatcher *dispatcher
	server     *server.Server
	processes  *processTable
	outputs    *outputStreams
	mirrors    *mirrorLinks
	files      *runtimeFileManager

	incoming map[effect.RunID]*incomingTransfer
	outgoing map[effect.RunID]*outgoingTransfer
}

// closeTransfers ends any transfer of run.
func (t *paneTransfers) closeTransfers(run effect.RunID) {
	if transfer := t.incoming[run]; transfer != nil {
		append(transfer.files, transfer.socket).Close()
		delete(t.incoming, run)
	}
	t.endOutgoing(run, false)
}

func (t *paneTransfers) closeAll() {
	for run := range t.incoming {
		t.closeTransfers(run)
	}
	for run := range t.outgoing {
		t.closeTransfers(run)
	}
}
