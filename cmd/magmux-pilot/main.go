// Command magmux-pilot is a reference driver: a model with two tools directs the coding agent in a magmux pane until a
// goal is reached.
//
//	magmux -c -e claude -e 'magmux-pilot --pane 0 --goal "get the tests green"'
//
// It is a separate module, so that magmux does not depend on the model libraries.
package main

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"syscall"
)

const (
	statusFailed = 1
	statusUsage  = 2
	statusSignal = 128
)

// version is set by the linker to the version of magmux in the same build.
var version string

func main() { os.Exit(execute(os.Args[1:])) }

func execute(args []string) (status int) {
	keys := loadSecrets()
	stdout, stderr := console{os.Stdout, keys}, console{os.Stderr, keys}
	o, err := parseOptions(args, stdout)
	if errors.Is(err, flag.ErrHelp) {
		return 0
	} else if err != nil {
		stderr.printf("magmux-pilot: %v (see --help)", err)
		return statusUsage
	}

	if o.version {
		stdout.printf("magmux-pilot version %s", cmp.Or(version, "dev"))
		return 0
	}

	ctx := newSignalContext()
	if o.check {
		err = checkEndpoints(ctx, o.model, stdout)
	} else {
		err = executeRun(ctx, o, keys, stdout)
	}
	if err == nil {
		return 0
	}
	stderr.printf("magmux-pilot: %v", err)
	if cause, ok := errors.AsType[signalError](err); ok {
		return statusSignal + int(cause.signal)
	}
	return statusFailed
}

type signalError struct{ signal syscall.Signal }

func (i signalError) Error() string { return fmt.Sprintf("stopped by a signal (%v)", i.signal) }

// newSignalContext returns a context that a signal cancels, with a signalError as the cause.
func newSignalContext() context.Context {
	ctx, cancel := context.WithCancelCause(context.Background())
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP)
	// A closed stdout must not kill the pilot and leave the run open on the panel.
	signal.Ignore(syscall.SIGPIPE)
	go func() { cancel(signalError{(<-signals).(syscall.Signal)}) }()
	return ctx
}
