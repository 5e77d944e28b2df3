package eventloop

import (
	"runtime/debug"
	"time"

	tea "charm.land/bubbletea/v2"

	"magmux/model"
	"magmux/model/effect"
	"magmux/model/tty"
)

// routeMessage passes msg to the model, or first to the component that it belongs to.
func (l *eventLoop) routeMessage(now time.Time, msg tea.Msg) {
	switch msg := msg.(type) {
	case tty.Input:
		for _, input := range msg.Msgs {
			// Input that follows the detach key was meant for the shell.
			if l.attachments.isCurrent(msg.Terminal) && l.options.Model.IsAttached(l.attachments.display.id) {
				l.updateModel(now, input)
			}
		}
	case effect.Output:
		l.updateModel(now, msg)
		duration := time.Since(now)
		stream := l.outputs.getStream(msg.Run)
		l.drainEffects(now)
		l.outputs.acknowledgeBatch(stream, len(msg.Data), duration)
	case effect.OutputClosed:
		l.updateModel(now, msg)
		l.drainEffects(now) // the last WriteLog must join the stream's queue before the stream is removed
		l.outputs.markClosed(msg.Run)
	case *timer:
		if l.timers.removeExpired(msg) {
			l.updateModel(now, msg.msg)
		}
	case spawnResult:
		l.handleSpawnResult(now, msg)
	case *incomingTransfer:
		l.transfers.addIncoming(msg, l.attachments.getClientDevice())
		l.updateModel(now, msg.Fetched)
	case transferProgress:
		l.transfers.handleProgress(msg)
	case terminalResized:
		if l.attachments.isCurrent(msg.terminal) {
			l.updateModel(now, l.attachments.display.handleResize())
		}
	case tty.Disconnected:
		l.attachments.handleDisconnect(msg.Terminal)
	case tty.FrameTimerExpired, tty.Flushed, processesTerminated:
	default:
		l.updateModel(now, msg)
	}
}

// handleSpawnResult updates the model before any output of the new process can arrive.
func (l *eventLoop) handleSpawnResult(now time.Time, result spawnResult) {
	l.updateModel(now, result.Started)
	if result.Err == nil {
		l.outputs.startReader(result.Run, result.process)
	}
}

func (l *eventLoop) updateModel(now time.Time, msg tea.Msg) {
	if l.options.Trace != nil {
		l.options.Trace(msg)
	}
	l.options.Model.Update(model.At{Time: now, Msg: msg})
}

// takeEffects empties the model's outbox. The result is valid until the next call.
func (l *eventLoop) takeEffects() []effect.Effect {
	l.effects = l.options.Model.TakeEffects(l.effects[:0])
	return l.effects
}

// drainEffects executes effects, and passes their immediate results to the model, until there are none of either.
func (l *eventLoop) drainEffects(now time.Time) {
	for d := l.dispatcher; ; {
		for _, e := range l.takeEffects() {
			l.executeEffect(e)
		}
		clear(l.effects)
		if len(d.results) == 0 {
			return
		}
		for _, result := range d.results {
			l.updateModel(now, result)
		}
		d.results = d.results[:0]
	}
}

// executeEffect passes e to the component that executes it.
func (l *eventLoop) executeEffect(e effect.Effect) {
	switch e := e.(type) {
	case effect.Write:
		if process := l.processes.table.get(e.Run); process != nil {
			l.processes.writeInput(process, e)
		} else {
			l.mirrors.forwardInput(e)
		}
	case effect.Spawn:
		l.processes.spawnAsync(e)
	case effect.Resize:
		l.processes.resizePTY(e)
	case effect.Inspect:
		l.processes.inspectForeground(e)
	case effect.InspectInput:
		l.processes.inspectInput(e)
	case effect.FindReader:
		l.processes.findReader(e)
	case effect.VerifyCaller:
		l.processes.verifyCaller(e)
	case effect.Terminate:
		l.outputs.markTerminated(e.Run)
		l.mirrors.closeLink(e.Run)
		l.transfers.closeTransfers(e.Run)
		delete(l.files.inheritedAgentLinks, e.Run)
		l.processes.terminateAsync(e)

	case effect.Redeliver:
		l.outputs.unreadSize = e.Size
	case effect.Scan:
		l.outputs.queueScan(e)
	case effect.StopScans:
		l.outputs.getStream(e.Run).cancelScans()
	case effect.WriteLog:
		l.outputs.queueLogWrite(e)
	case effect.SaveImage:
		l.outputs.queueImageWrite(e)

	case effect.SetTimer:
		l.timers.setTimer(e)
	case effect.StopTimer:
		l.timers.stopTimer(e.Msg)

	case effect.FollowTranscript:
		l.transcripts.followTranscript(e)
	case effect.ReadTranscript:
		l.transcripts.readTranscript(e)

	case effect.SendSnapshot:
		l.server.SendSnapshot(e.Client, e.Snapshot)
	case effect.Reply:
		l.server.Reply(e.Call, e.Result, e.Err)
	case effect.Broadcast:
		l.server.Broadcast(e.Event)
	case effect.ForwardOutput:
		l.server.ForwardOutput(e.Clients, e.Output)
	case effect.Finish:
		l.finish = e
		l.isFinished = true
		l.server.Finish(e.Results)

	case effect.AttachTerminal:
		l.attachments.attachTerminal(e)
	case effect.DetachTerminal:
		l.attachments.detachTerminal(e.Message)
	case effect.CopyToClipboard, effect.RingBell, effect.Notify, effect.QueryColors:
		l.attachments.queueTerminalOutput(e)

	case effect.OpenMirrorLink:
		l.mirrors.openOwnerLink(e)
	case effect.SendPacket:
		l.mirrors.sendPacket(e)
	case effect.ResyncMirror:
		l.mirrors.resyncMirror(e.Link)

	case effect.Fetch:
		l.transfers.fetchPane(e)
	case effect.AcceptPane:
		l.transfers.acceptPane(e.Run, l.attachments.display != nil)
	case effect.Freeze:
		l.transfers.freezeProcess(e)
	case effect.OfferTransfer:
		l.transfers.offerProcess(e)
	case effect.AbortTransfer:
		l.transfers.endOutgoing(e.Run, false)

	case effect.LoadSettings:
		l.tasks.reloadSettings()
	case effect.Save:
		l.tasks.saveSession(e)
	case effect.SaveCapture:
		l.tasks.saveCapture(e)
	case effect.Lookup:
		l.tasks.startLookup(e)
	case effect.RunHook:
		l.tasks.hooks.queueHook(e)
	case effect.FreeMemory:
		l.dispatcher.Go(debug.FreeOSMemory)
	}
}
