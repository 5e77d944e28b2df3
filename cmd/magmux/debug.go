package main

import (
	"fmt"
	"log"
	"os"

	tea "charm.land/bubbletea/v2"

	"magmux/model/effect"
	"magmux/sockapi"
)

const debugLogPath = "/tmp/magmux-debug.log"

// newDebugTrace returns a function that logs each message if MAGMUX_DEBUG is set, and otherwise nil. It logs neither
// user input nor pane output.
func newDebugTrace() func(tea.Msg) {
	if os.Getenv("MAGMUX_DEBUG") == "" {
		return nil
	}
	file, err := openPrivateLog(debugLogPath)
	if err != nil {
		printWarning("ignoring MAGMUX_DEBUG: " + err.Error())
		return nil
	}
	logger := log.New(file, fmt.Sprint(os.Getpid(), " "), log.Ltime|log.Lmicroseconds)
	return func(msg tea.Msg) {
		switch msg := msg.(type) {
		case effect.Output:
			logger.Printf("%T run %d, %d bytes", msg, msg.Run, len(msg.Data))
		case effect.Started, effect.Exited, effect.Delivered, effect.Stop, tea.WindowSizeMsg, sockapi.Connected:
			logger.Printf("%T %+v", msg, msg)
		case sockapi.Request:
			logger.Printf("%T client %d, %T, error %v", msg, msg.Client, msg.Args, msg.Err)
		default:
			logger.Printf("%T", msg)
		}
	}
}
