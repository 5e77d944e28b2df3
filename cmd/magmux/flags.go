package main

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"magmux/cmd/magmux/cli"
	"magmux/model/session"
	"magmux/panes"
	"magmux/panes/theme"
)

// sessionFlags holds the parsed command line of a session.
type sessionFlags struct {
	commands                                    []session.Command
	gridFile, id, sockDir                       *string
	theme                                       theme.Choice
	wait, headless, noStatus, noIdleDone, panel bool
	forAttach                                   bool
	record                                      string
	background                                  bool
	waitFor                                     []string
	results, logDir                             string
	settings                                    settingFlags
	timeout, closeAfter                         *time.Duration
}

func (f *sessionFlags) declare(set *pflag.FlagSet) {
	setString := func(value **string) func(string) error {
		return func(text string) error {
			*value = &text
			return nil
		}
	}
	set.SortFlags = false
	set.FuncP("exec", "e", "run `CMD` in a pane, through $SHELL -l -c (repeatable)", f.addCommand)
	set.Func("label", "set the `NAME` of the preceding -e's pane", f.addLabel)
	set.FuncP("grid", "g", "read the commands from `FILE`, one per line, instead of -e", setString(&f.gridFile))
	set.BoolVarP(&f.wait, "wait", "w", false, "exit once every pane is done, with the first failed pane's status")
	set.StringArrayVar(&f.waitFor, "wait-for", nil, "as -w, for the pane with this `LABEL` only (repeatable)")
	set.Func("timeout", "end the run with status 124 after `SECS`", newDurationSetter(&f.timeout))
	set.StringVar(&f.results, "results", "", "write the final results and the ledger to `FILE`, as JSON")
	set.StringVar(&f.logDir, "log-dir", "", "log each pane's complete output as text in `DIR`")
	set.BoolVarP(&f.panel, "control", "c", false, "start with the control panel visible")
	set.FuncP("close-after", "x", "close `SECS` after a driver finishes its run", newDurationSetter(&f.closeAfter))
	set.BoolVar(&f.headless, "headless", false, "run with no terminal (automatic when stdin or stdout is not one)")
	set.BoolVar(&f.background, "background", false, "set by start: a blocked agent waits for a client indefinitely")
	_ = set.MarkHidden("background") // fails only without the flag
	set.BoolVar(&f.forAttach, "for-attach", false, "set by attach: a background session that a terminal will attach to")
	_ = set.MarkHidden("for-attach")
	set.StringVar(&f.record, "record", "", "record what the terminal shows in a new `FILE`, as asciicast v2")
	set.BoolVar(&f.noStatus, "no-status", false, "start with the status bar hidden")
	set.BoolVar(&f.noIdleDone, "no-idle-done", false,
		"do not treat an idle agent as done: no ✓ DONE, and -w waits for its exit")
	set.Func("id", "listen on magmux-`NAME`.sock instead of magmux-PID.sock", setString(&f.id))
	set.Func("sock-dir", "create the socket in `DIR` instead of /tmp", setString(&f.sockDir))
	f.settings.declare(set)
	set.Func("theme", "the `PALETTE`: light, dark or auto", func(name string) (err error) {
		f.theme, err = theme.ParseChoice(name)
		return err
	})
}

func newDurationSetter(value **time.Duration) func(string) error {
	return func(text string) error {
		duration, err := cli.ParseDurationFlag(text)
		*value = &duration
		return err
	}
}

func (f *sessionFlags) addCommand(line string) error {
	if strings.TrimSpace(line) == "" {
		return errors.New("the command is empty")
	}
	f.commands = append(f.commands, session.Command{Line: line})
	return nil
}

func (f *sessionFlags) addLabel(label string) error {
	if len(f.commands) == 0 {
		printWarning(fmt.Sprintf("ignoring --label %q: no -e precedes it", label))
		return nil
	}
	f.commands[len(f.commands)-1].Label = label
	return panes.CheckLabel(label)
}
