package tty

import (
	"github.com/charmbracelet/x/ansi"

	"magmux/model/paint"
	"magmux/panes/term"
	"magmux/sockapi/nowait"
)

// maxNotifications limits the notifications in one frame.
const maxNotifications = 4

// pendingOutput holds the escape sequences that are sent with the next frame.
type pendingOutput struct {
	hasBell       bool
	clipboardText string
	notifications []string
	// colorQueries are not sent by Restore, because nothing would read the responses.
	colorQueries [][]term.ColorSlot
}

func (p *pendingOutput) isEmpty() bool {
	return !p.hasBell && p.clipboardText == "" && p.notifications == nil && p.colorQueries == nil
}

// takeAlerts removes the bell, the clipboard text and the notifications, and returns their escape sequences.
func (p *pendingOutput) takeAlerts() (alerts string) {
	if p.hasBell {
		alerts = "\a"
	}
	if p.clipboardText != "" {
		alerts += ansi.SetSystemClipboard(p.clipboardText)
	}
	for _, notification := range p.notifications {
		alerts += "\x1b]" + notification + "\x1b\\"
	}
	*p = pendingOutput{colorQueries: p.colorQueries}
	return alerts
}

// RingBell adds a bell to the next frame.
func (t *Terminal) RingBell() { t.pending.hasBell = true }

// Notify adds an OSC sequence with oscPayload to the next frame. Only the newest maxNotifications are kept.
func (t *Terminal) Notify(oscPayload string) {
	queued := t.pending.notifications
	t.pending.notifications = append(queued[max(0, len(queued)+1-maxNotifications):], oscPayload)
}

// QueryColors adds a query for the colors in slots to the next frame.
func (t *Terminal) QueryColors(slots []term.ColorSlot) {
	t.pending.colorQueries = append(t.pending.colorQueries, slots)
}

// CopyText adds text to the next frame as OSC 52, and also copies it to clipboard.
func (t *Terminal) CopyText(text string, clipboard *Clipboard) {
	t.pending.clipboardText = text
	clipboard.copyText(t.loop, text, t.env)
}

// Frame returns the frame that Paint draws.
func (t *Terminal) Frame() *paint.Frame { return &t.painter.Frame }

// HandleResize returns the new size, and makes the next Paint redraw every cell: the terminal may have moved or
// dropped some.
func (t *Terminal) HandleResize() (cols, rows int) {
	t.painter.Invalidate()
	cols, rows = t.Size()
	t.Recorder.RecordResize(cols, rows)
	return cols, rows
}

// ApplyProbeResponses passes input to the painter, which uses the responses to its probe.
func (t *Terminal) ApplyProbeResponses(input Input) {
	for _, msg := range input.Msgs {
		t.painter.HandleProbeReply(msg)
	}
}

// IsBusy reports whether the last write is still in progress. Flushed is sent when it completes.
func (t *Terminal) IsBusy() bool { return t.isFlushing.Load() }

// NeedsPaint reports whether Paint has something to write even if the frame is unchanged.
func (t *Terminal) NeedsPaint() bool { return !t.pending.isEmpty() || t.painter.NeedsRepaint() }

// Paint writes the frame's changes, followed by the pending probes and alerts. t must not be busy.
func (t *Terminal) Paint() {
	frame := t.painter.Paint()
	probes := t.painter.StartProbe()
	if probes != nil {
		t.probes.add(painterProbe)
	}
	for _, slots := range t.pending.colorQueries {
		probes = append(probes, t.probes.addColorProbe(slots)...)
	}
	t.pending.colorQueries = nil
	t.write(append(append(frame, probes...), t.pending.takeAlerts()...))
	t.Recorder.recordOutput(frame) // without the alerts: playback must not write the viewer's clipboard
}

// write never blocks. It writes the bytes that do not fit in the background, so data must not change while t is busy.
func (t *Terminal) write(data []byte) {
	if len(data) == 0 {
		return
	}
	unwritten := data[nowait.Write(t.rawOutput, data):]
	if len(unwritten) == 0 {
		return
	}
	t.isFlushing.Store(true)
	t.pendingFlush.Add(1)
	t.loop.Go(func() {
		_, _ = t.outputFile.Write(unwritten) // readInput reports a disconnected terminal
		t.isFlushing.Store(false)
		t.pendingFlush.Done()
		t.loop.Send(Flushed{})
	})
}
