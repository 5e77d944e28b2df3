package eventloop

import (
	"time"

	tea "charm.land/bubbletea/v2"

	"magmux/model"
	"magmux/model/effect"
	"magmux/model/event"
	"magmux/model/render"
	"magmux/model/tty"
	"magmux/sockapi"
)

// maxEchoFrames is how many batches of output after a key are painted immediately: programs often echo a key in more
// than one write.
const maxEchoFrames = 6

// terminalResized reports that the size of terminal has changed.
type terminalResized struct{ terminal *tty.Terminal }

// A display is all the state of one attached terminal, and decides when to paint it. A slow terminal gets fewer
// frames, never a queue of them.
type display struct {
	dispatcher *dispatcher
	model      *model.Model
	priority   *inputPriority

	// id is the terminal's client in the model.
	id       event.TerminalID
	terminal *tty.Terminal
	// client is nil for the terminal of a foreground session.
	client *attachClient
	canvas render.Canvas
	pacer  tty.FramePacer
	// remainingEchoFrames is reset to maxEchoFrames by each key.
	remainingEchoFrames int
}

func (d *display) handleResize() tea.WindowSizeMsg {
	d.pacer.RecordResize()
	cols, rows := d.terminal.HandleResize()
	return tea.WindowSizeMsg{Width: cols, Height: rows}
}

// paintIfDue is called after every msg. It paints a frame if one is due, and otherwise schedules any that is needed.
func (d *display) paintIfDue(now time.Time, msg tea.Msg) {
	if d.recordMessage(now, msg) && d.shouldPaint() {
		d.drawFrame(now, render.FocusedPaneOnly)
		d.pacer.RecordEchoFrame()
		d.terminal.Paint()
	}
	if !d.shouldPaint() {
		return
	}
	if delay := max(d.pacer.GetDelay(now), d.priority.getEchoDelay(now)); delay > 0 {
		d.pacer.ArmTimer(d.dispatcher, delay)
		return
	}
	d.drawFrame(now, render.AllPanes)
	d.pacer.RecordFrame(now, d.canvas.Flooded)
	d.terminal.Paint()
}

// drawFrame brings the canvas up to date.
func (d *display) drawFrame(now time.Time, scope render.Scope) {
	d.model.Update(model.At{Time: now, Terminal: d.id, Msg: effect.FrameDue{}})
	for _, failure := range d.model.ViewClient(d.id, &d.canvas, scope) {
		d.dispatcher.sendAsync(failure)
	}
}

// recordMessage updates the pacing state, and reports whether msg is a key or its echo.
func (d *display) recordMessage(now time.Time, msg tea.Msg) (isEcho bool) {
	switch msg := msg.(type) {
	case tty.Input:
		if msg.Terminal == d.terminal {
			d.terminal.ApplyProbeResponses(msg)
		}
		d.remainingEchoFrames = maxEchoFrames
		d.priority.recordKey(now, d.model.GetFocusedRun(d.id))
		return true
	case effect.Output:
		return d.recordOutput(now, msg.Run)
	case effect.PacketsReceived:
		return d.recordOutput(now, msg.Link)
	case tty.FrameTimerExpired:
		d.pacer.HandleTimer(msg)
	case sockapi.Request:
		if msg.Verb == sockapi.Send.VerbInfo {
			d.pacer.RecordSend(now)
		}
	}
	return false
}

// recordOutput records a batch of output from run, and reports whether it counts as the echo of a key.
func (d *display) recordOutput(now time.Time, run effect.RunID) (isEcho bool) {
	d.pacer.RecordOutput(now)
	isEcho = d.remainingEchoFrames > 0 && run == d.model.GetFocusedRun(d.id)
	if isEcho {
		d.remainingEchoFrames--
	}
	return isEcho
}

// shouldPaint reports whether the terminal can accept a frame and there is something to paint.
func (d *display) shouldPaint() bool {
	return !d.terminal.IsBusy() && (d.terminal.NeedsPaint() || d.model.IsStale(d.id, &d.canvas))
}
