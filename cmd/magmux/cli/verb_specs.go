package cli

import (
	"encoding/json/jsontext"
	"path/filepath"

	"github.com/spf13/pflag"

	"magmux/sockapi"
)

// excludedVerbs get no generated subcommand: they act on their own connection, or have one in sessions.go or stream.go.
var excludedVerbs = []*sockapi.VerbInfo{
	sockapi.Cancel.VerbInfo, sockapi.Unsubscribe.VerbInfo, sockapi.Subscribe.VerbInfo, sockapi.Shutdown.VerbInfo,
}

// formatNothing is for a result that only reports success.
func formatNothing(any, jsontext.Value) (string, error) { return "", nil }

func getVerbSpecs() []verbSpec {
	return []verbSpec{
		typedSpec[sockapi.None, sockapi.ListResult]{
			help:   "List the open panes. With --json, closed ones and the control panel too.",
			format: formatList,
		}.bind(sockapi.List),
		typedSpec[sockapi.CaptureArgs, sockapi.CaptureResult]{
			example: "  magmux capture server --history 200 --join",
			format:  func(_ *sockapi.CaptureArgs, r *sockapi.CaptureResult) (string, error) { return r.Text, nil },
		}.bind(sockapi.Capture),
		{
			verb: sockapi.Send.VerbInfo, usage: "send PANE [TEXT]", format: formatNothing,
			example: `  magmux send api 'git status'
  magmux send api --keys ctrl-c
  magmux send api --enter=false - <draft.txt`,
		},
		typedSpec[sockapi.AskArgs, sockapi.AskResult]{
			example: "  magmux ask api 'run the tests' --timeout 10m",
			format:  formatAsk,
		}.bind(sockapi.Ask),
		typedSpec[sockapi.RunArgs, sockapi.RunResult]{
			example: "  magmux run shell 'go test ./...'",
			format:  formatRun,
		}.bind(sockapi.Run),
		typedSpec[sockapi.WaitArgs, sockapi.WaitResult]{
			usage: "wait [PANES...]", omit: []string{"pane", "until", "pattern", "quiet", "turn"},
			help: "Wait for text, an exit, quiet or an agent. " +
				"With several panes, the first that meets the condition ends the wait, and its id is printed.",
			example:      "  magmux wait server --text 'listening on' --timeout 30\n  magmux wait api web --settled",
			declareFlags: declareWaitFlags, format: formatWait,
		}.bind(sockapi.Wait),
		typedSpec[sockapi.TranscriptArgs, sockapi.TranscriptResult]{format: formatTranscript}.bind(sockapi.Transcript),
		typedSpec[sockapi.PaneArgs, sockapi.ExplainResult]{format: formatExplain}.bind(sockapi.Explain),
		typedSpec[sockapi.ReadArgs, sockapi.ReadResult]{format: formatRead}.bind(sockapi.Read),
		typedSpec[sockapi.OpenPaneArgs, sockapi.OpenPaneResult]{
			usage: "open ARGV...", omit: []string{"cmd", "dir", "cwd"},
			help: "Run a command in a new pane, and print the pane's id. " +
				"A single argument is a command line for the login shell.",
			example:      "  magmux open 'npm run dev' --label server\n  magmux open --label tests -- go test -v ./...",
			declareFlags: declareOpenFlags, format: formatOpenedPane,
		}.bind(sockapi.OpenPane),
		{verb: sockapi.ClosePane.VerbInfo, usage: "close PANE", isIrreversible: true, format: formatNothing},
		{verb: sockapi.Respawn.VerbInfo, format: formatNothing},
		{verb: sockapi.Focus.VerbInfo, format: formatNothing},
		typedSpec[sockapi.LayoutArgs, sockapi.LayoutResult]{
			usage:  "layout [NAME]",
			format: func(_ *sockapi.LayoutArgs, r *sockapi.LayoutResult) (string, error) { return r.Layout, nil },
		}.bind(sockapi.Layout),
		{verb: sockapi.Promote.VerbInfo, usage: "promote PANE", format: formatNothing},
		{verb: sockapi.Zoom.VerbInfo, usage: "zoom [PANE]", format: formatNothing},
		{verb: sockapi.Rename.VerbInfo, usage: "rename PANE LABEL", format: formatNothing},
		typedSpec[sockapi.DrawerArgs, sockapi.DrawerResult]{
			usage: "drawer [ACTION]", format: formatDrawer,
		}.bind(sockapi.Drawer),
		typedSpec[sockapi.SourceArgs, sockapi.RemotePaneResult]{format: formatFetchedPane}.bind(sockapi.Mirror),
		typedSpec[sockapi.SourceArgs, sockapi.RemotePaneResult]{format: formatFetchedPane}.bind(sockapi.Take),
		{verb: sockapi.Resize.VerbInfo, format: formatNothing},
		{verb: sockapi.Detach.VerbInfo, format: formatNothing},
		{verb: sockapi.Switch.VerbInfo, usage: "switch TO"},
		{verb: sockapi.Tint.VerbInfo, usage: "tint [PANE] COLOR"},
		{verb: sockapi.Pilot.VerbInfo, usage: "pilot EVENT"},
		typedSpec[sockapi.LedgerArgs, sockapi.LedgerResult]{format: formatLedger}.bind(sockapi.Ledger),
		{verb: sockapi.Set.VerbInfo, usage: "set [PANE] KEY VALUE"},
		{verb: sockapi.Set.VerbInfo, usage: "unset [PANE] KEY", help: "Remove a note.", omit: []string{"value"}},
		typedSpec[sockapi.GetArgs, sockapi.GetResult]{
			usage: "get [PANE] KEY", help: "Print one note of a pane or of the session.",
			format: formatNote,
		}.bind(sockapi.Get),
		typedSpec[sockapi.GetArgs, sockapi.GetResult]{
			usage: "notes [PANE]", omit: []string{"key"},
			format: formatNotes,
		}.bind(sockapi.Get),
	}
}

// declareWaitFlags declares one flag per wait condition, whose value is that condition's argument.
func declareWaitFlags(flags *pflag.FlagSet, args *sockapi.WaitArgs) func() error {
	conditions := []struct {
		until       sockapi.Condition
		field, help string
	}{
		{sockapi.UntilText, "pattern", "until a line matches the RE2 `PATTERN`, and print it"},
		{sockapi.UntilExit, "", "until the pane's process exits, and exit with its status"},
		{sockapi.UntilQuiet, "quiet", "until there is no output for this duration"},
		{sockapi.UntilSettled, "", "until the pane's agent is not working"},
		{sockapi.UntilTurn, "turn", "until the turn with this id ends, and print its answer"},
	}
	fields := getFields(args)
	for _, c := range conditions {
		if c.field == "" {
			flags.Bool(string(c.until), false, c.help)
		} else {
			flags.Var(findField(fields, c.field), string(c.until), c.help)
		}
	}
	return func() error {
		conditionCount := 0
		for _, c := range conditions {
			if flag := flags.Lookup(string(c.until)); flag.Changed && flag.Value.String() != "false" {
				args.Until = c.until
				conditionCount++
			}
		}
		if conditionCount != 1 {
			return Usagef("specify one of --text, --exit, --quiet, --settled and --turn")
		}
		if len(args.Panes) == 1 {
			args.Pane, args.Panes = args.Panes[0], nil
		}
		return nil
	}
}

// declareOpenFlags resolves --cwd against the caller's working directory, which the session does not have.
func declareOpenFlags(flags *pflag.FlagSet, args *sockapi.OpenPaneArgs) func() error {
	flags.StringVar(&args.Cwd, "cwd", "", "run it in `DIR`; by default, the current directory")
	return func() (err error) {
		if len(args.Argv) == 1 {
			args.Cmd, err = expandStdin(args.Argv[0])
			if err != nil {
				return Usagef("ARGV: %w", err)
			}
			args.Argv = nil
		}
		args.Cwd, err = filepath.Abs(args.Cwd)
		return err
	}
}
