package eventloop

import (
	"cmp"
	"errors"
	"os"
	"strings"
	"sync"
	"syscall"
	"time"

	"magmux/model"
	"magmux/model/effect"
	"magmux/model/render"
	"magmux/model/tty"
	"magmux/sockapi"
	"magmux/sockapi/server"
)

// attachments attaches terminals to the session and detaches them.
type attachments struct {
	dispatcher *dispatcher
	server     *server.Server
	model      *model.Model
	priority   *inputPriority
	processes  *processTable
	mirrors    *mirrorLinks
	files      *runtimeFileManager

	// display is nil while no terminal is attached.
	display   *display
	clipboard tty.Clipboard
	// detaching has a *display key for each terminal that is being restored, which can take two seconds.
	detaching       sync.Map
	pendingDetaches sync.WaitGroup
}

// isCurrent reports whether terminal is attached. Messages from a terminal can arrive after it was detached.
func (a *attachments) isCurrent(terminal *tty.Terminal) bool {
	return a.display != nil && a.display.terminal == terminal
}

// getClientDevice returns the terminal device of the attach client, or nil if there is no such client.
func (a *attachments) getClientDevice() os.FileInfo {
	if a.display == nil || a.display.client == nil {
		return nil
	}
	return a.display.client.device
}

// startDisplay starts painting on terminal. client is nil for the terminal of a foreground session.
func (a *attachments) startDisplay(terminal *tty.Terminal, client *attachClient) error {
	if err := terminal.Start(a.dispatcher, effect.InitialColorQuery().Slots); err != nil {
		return err
	}
	a.display = &display{
		dispatcher: a.dispatcher,
		model:      a.model,
		priority:   a.priority,
		terminal:   terminal,
		client:     client,
		canvas:     render.Canvas{Frame: terminal.Frame()},
	}
	return nil
}

func (a *attachments) attachTerminal(e effect.AttachTerminal) {
	files := a.server.TakeFiles(e.Call)
	result := effect.TerminalAttached{AttachTerminal: e, Result: sockapi.AttachResult{Log: a.files.config.LogPath}}
	terminal, client, err := a.validateAttachRequest(e, files)
	if err == nil {
		err = a.replaceTerminal(terminal, client, e)
	}
	if err != nil {
		files.Close()
		result.Err = sockapi.Unsupported.Errorf("%v", err)
	} else {
		result.Cols, result.Rows = terminal.Size()
	}
	a.dispatcher.queueResult(result)
}

// validateAttachRequest makes every check that can reject e, before the attached terminal is affected.
func (a *attachments) validateAttachRequest(
	e effect.AttachTerminal, files sockapi.Files,
) (*tty.Terminal, *attachClient, error) {
	inputFile, outputFile := files[sockapi.AttachInput], files[sockapi.AttachOutput]
	terminal := tty.NewTerminal(getDescriptor(inputFile), getDescriptor(outputFile), e.Args.Env)
	device, err := inputFile.Stat()
	if terminal == nil || err != nil {
		return nil, nil, errors.New("the client's input or output descriptor is not a terminal")
	}
	terminal.Probe = e.Probe
	client := &attachClient{files: files, controlSocket: files[sockapi.AttachControlSocket], device: device}
	switch {
	case client.controlSocket.SetDeadline(time.Time{}) != nil:
		err = errors.New("the client's control socket is not a non-blocking socket")
	case client.hasDisconnected():
		err = errors.New("the client closed its control socket before its terminal was attached")
	case a.processes.containsClient(e.Call.PID, device), a.mirrors.isMirroredDevice(device):
		err = errors.New("this is one of its own panes, and a session cannot be shown inside itself")
	default:
		err = terminal.ReleaseControl()
	}
	return terminal, client, err
}

// replaceTerminal detaches the current terminal, if there is one, and attaches terminal.
func (a *attachments) replaceTerminal(terminal *tty.Terminal, client *attachClient, e effect.AttachTerminal) error {
	if a.display != nil {
		a.detachTerminal(sockapi.DetachMessage{Reason: sockapi.TakenOver})
		a.dispatcher.queueResult(effect.TerminalDisconnected{})
	}
	for key := range a.detaching.Range {
		// A pending restore of the same device must not run after the new setup.
		if previous := key.(*display); os.SameFile(previous.client.device, client.device) {
			previous.terminal.RestoreNow()
		}
	}
	if len(client.files) > sockapi.AttachRecording {
		terminal.Recorder = tty.NewRecorder(client.files[sockapi.AttachRecording], e.Args.Recorded)
		terminal.Recorder.RecordResize(terminal.Size())
	}
	if err := a.startDisplay(terminal, client); err != nil {
		return err
	}
	a.dispatcher.Go(func() { client.readControlMessages(a.dispatcher, terminal) })
	a.files.updateSSHAgent(e.Args.Env)
	a.files.startLogOnce()
	return nil
}

// detachTerminal stops painting immediately, and restores the terminal in the background.
func (a *attachments) detachTerminal(message sockapi.DetachMessage) {
	d := a.display
	if d == nil {
		return
	}
	a.display = nil
	d.pacer.Close()
	a.detaching.Store(d, nil)
	a.pendingDetaches.Add(1)
	a.dispatcher.Go(func() {
		defer a.pendingDetaches.Done()
		defer a.detaching.Delete(d)
		d.terminal.Restore()
		d.client.sendDetachMessage(d.terminal, message)
	})
}

// handleDisconnect detaches terminal if it is an attach client's, and stops a foreground session.
func (a *attachments) handleDisconnect(terminal *tty.Terminal) {
	switch {
	case !a.isCurrent(terminal):
	case a.display.client == nil:
		a.dispatcher.queueResult(effect.Stop{Signal: int(syscall.SIGHUP)})
	default:
		a.detachTerminal(sockapi.DetachMessage{Reason: sockapi.Detached})
		a.dispatcher.queueResult(effect.TerminalDisconnected{})
	}
}

// queueTerminalOutput adds the output for e to the attached terminal's next frame.
func (a *attachments) queueTerminalOutput(e effect.Effect) {
	if a.display == nil {
		return
	}
	switch terminal := a.display.terminal; e := e.(type) {
	case effect.RingBell:
		terminal.RingBell()
	case effect.Notify:
		terminal.Notify(e.Sequence)
	case effect.QueryColors:
		terminal.QueryColors(e.Slots)
	case effect.CopyToClipboard:
		terminal.CopyText(e.Text, &a.clipboard)
	}
}

// shutDown restores the attached terminal, and waits for the pending detaches and clipboard copies.
func (a *attachments) shutDown() {
	if a.display != nil {
		a.display.terminal.Restore()
	}
	a.pendingDetaches.Wait()
	a.clipboard.Wait()
}

// sendExitStatus sends finish and runErr to the attach client, after shutdown. For a foreground session it only
// flushes the recording, and adds any error to finish.
func (a *attachments) sendExitStatus(finish *effect.Finish, runErr error) {
	d := a.display
	if d == nil {
		return
	}
	if d.client == nil {
		if err := d.terminal.Recorder.Flush(); err != nil {
			finish.Report = append(finish.Report, err.Error())
		}
		return
	}
	message := sockapi.DetachMessage{Reason: sockapi.Ended, Status: finish.Status, Report: finish.Report}
	if runErr != nil {
		message.Status = cmp.Or(message.Status, 1)
		message.Report = append(message.Report, strings.Split(runErr.Error(), "\n")...)
	}
	d.client.sendDetachMessage(d.terminal, message)
}
