package attach

import (
	"context"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"
	"time"

	"magmux/sockapi"
	"magmux/sockapi/nowait"
	"magmux/sockapi/peer"
)

// replyTimeout is how long a session has to accept the terminal, or to release it on request.
const replyTimeout = 5 * time.Second

// An attachment is the state of the terminal while it is attached to one session.
type attachment struct {
	sock, logPath string
	// detachNotice is printed after detaching, in case the user missed it on the screen.
	detachNotice  string
	handoff       *terminalHandoff
	controlSocket *os.File
	// The terminal's signals go to the client, not to the session. Resizes have their own channel, so that a burst of
	// them cannot displace another signal.
	signals, resizes chan os.Signal
}

// sendTerminal passes the terminal to the session at peer. On failure the terminal is left unchanged.
func (c *attachClient) sendTerminal(ctx context.Context, peerConn *peer.Conn, r request) (*attachment, error) {
	localEnd, remoteEnd, err := nowait.SocketPair()
	if err != nil {
		return nil, err
	}
	defer func() { _ = remoteEnd.Close() }()
	a := &attachment{
		sock: r.Sock, controlSocket: localEnd,
		signals: make(chan os.Signal, 8), resizes: make(chan os.Signal, 1),
	}
	a.handoff, err = newTerminalHandoff()
	if err != nil {
		return nil, errors.Join(err, localEnd.Close())
	}
	args := sockapi.AttachArgs{
		Revision: sockapi.AttachRevision, Version: c.Version, Env: os.Environ(), Theme: c.Theme,
		Focus: r.Focus, IfFree: r.ifFree, Notice: r.notice,
	}
	files := sockapi.Files{
		sockapi.AttachInput:         a.handoff.in,
		sockapi.AttachOutput:        a.handoff.out,
		sockapi.AttachControlSocket: remoteEnd,
	}
	if c.recording != nil {
		files = append(files, c.recording.File)
		args.Recorded = time.Since(c.recording.StartTime)
	}
	ctx, cancel := context.WithTimeout(ctx, replyTimeout)
	defer cancel()
	cols, rows := c.terminal.Size()
	// Each signal.Notify is a round trip between threads, so it runs while the session paints its first frame.
	stopInterrupt := make(chan context.CancelFunc)
	go func() { stopInterrupt <- a.catchSignals(cancel) }()
	result, _, err := peer.Exchange(ctx, peerConn, sockapi.Attach, args, files...)
	(<-stopInterrupt)()
	if err != nil {
		if _, isRejected := errors.AsType[*sockapi.Error](err); !isRejected {
			a.handoff.restore()
		}
		a.close()
		return nil, err
	}
	if newCols, newRows := c.terminal.Size(); newCols != cols || newRows != rows {
		a.sendControl(sockapi.ControlResize)
	}
	a.logPath = result.Log
	return a, nil
}

// catchSignals installs the signal handlers. Until stop is called, a terminating signal also calls interrupt.
func (a *attachment) catchSignals(interrupt func()) (stop context.CancelFunc) {
	terminating := []os.Signal{syscall.SIGTERM, syscall.SIGHUP, syscall.SIGINT, syscall.SIGQUIT}
	signal.Notify(a.signals, syscall.SIGTSTP, syscall.SIGCONT)
	signal.Notify(a.signals, terminating...)
	signal.Notify(a.resizes, syscall.SIGWINCH)
	interrupted, stop := signal.NotifyContext(context.Background(), terminating...)
	context.AfterFunc(interrupted, interrupt)
	return stop
}

func (a *attachment) close() {
	signal.Stop(a.signals)
	signal.Stop(a.resizes)
	_ = a.controlSocket.Close()
	a.handoff.close()
}

// sendControl has a deadline, because a session whose socket buffer is full has stopped reading.
func (a *attachment) sendControl(message byte) {
	_ = a.controlSocket.SetWriteDeadline(time.Now().Add(replyTimeout))
	_, _ = a.controlSocket.Write([]byte{message})
}

// waitForDetach returns once the terminal is released. cause is the signal that made the client request that, or 0.
func (a *attachment) waitForDetach() (detach sockapi.DetachMessage, cause syscall.Signal, err error) {
	defer a.close()
	detached := make(chan error, 1)
	go func() {
		detached <- json.UnmarshalDecode(jsontext.NewDecoder(a.controlSocket), &detach, sockapi.ByteStringOptions)
	}()
	for {
		select {
		case <-a.resizes:
			a.sendControl(sockapi.ControlResize)
		case received := <-a.signals:
			// SIGCONT means that the client was stopped by SIGSTOP and the shell has used the terminal since, so it
			// must be attached again.
			if cause == 0 {
				a.sendControl(sockapi.ControlDetach)
				_ = a.controlSocket.SetReadDeadline(time.Now().Add(replyTimeout))
			}
			if cause == 0 || cause == syscall.SIGCONT || cause == syscall.SIGTSTP {
				cause = received.(syscall.Signal)
			}
		case err := <-detached:
			signal.Stop(a.signals) // restoring may block on the terminal, and must be killable
			if err != nil {
				a.handoff.restore()
				return sockapi.DetachMessage{}, cause, a.describeFailure(err)
			}
			if detach.RestoreFailed {
				a.handoff.resetModes()
			}
			return detach, cause, nil
		}
	}
}

func (a *attachment) describeFailure(err error) error {
	if errors.Is(err, os.ErrDeadlineExceeded) {
		return errors.New("is not answering")
	}
	if info, _ := os.Stat(a.logPath); info != nil && info.Size() > 0 {
		return fmt.Errorf("was killed, or crashed: see %s", a.logPath)
	}
	return errors.New("was killed")
}
