package eventloop

import (
	"os"
	"os/signal"
	"syscall"

	"magmux/model/effect"
	"magmux/model/tty"
)

type signalHandler struct {
	signals chan os.Signal
	// ignoresHangUp is set if the process started with SIGHUP ignored, as under nohup. SIGHUP is still caught,
	// because the panes would otherwise inherit that disposition.
	ignoresHangUp bool
}

func catchSignals() signalHandler {
	h := signalHandler{signals: make(chan os.Signal, 8), ignoresHangUp: signal.Ignored(syscall.SIGHUP)}
	signal.Notify(h.signals, syscall.SIGTERM, syscall.SIGINT, syscall.SIGHUP, syscall.SIGQUIT, syscall.SIGWINCH)
	return h
}

func (h signalHandler) stop() {
	signal.Stop(h.signals)
	close(h.signals)
}

// startForwarding reports SIGWINCH as a resize of terminal, if that is not nil, and the first terminating signal as
// Stop. The returned channel receives the number of the second terminating signal.
func (h signalHandler) startForwarding(d *dispatcher, terminal *tty.Terminal) <-chan int {
	secondSignal := make(chan int, 1)
	d.Go(func() {
		isStopping := false
		for received := range h.signals {
			switch number := received.(syscall.Signal); {
			case number == syscall.SIGWINCH:
				if terminal != nil {
					d.sendAsync(terminalResized{terminal})
				}
			case number == syscall.SIGHUP && h.ignoresHangUp:
			case isStopping:
				secondSignal <- int(number)
				return
			default:
				isStopping = true
				d.sendAsync(effect.Stop{Signal: int(number)})
			}
		}
	})
	return secondSignal
}
