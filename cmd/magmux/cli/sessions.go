package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"magmux/model/eventloop"
	"magmux/model/finder"
	"magmux/sockapi"
	"magmux/sockapi/client"
)

// sessionSubcommands are the subcommands that are not a single verb.
var sessionSubcommands = []subcommand{
	{"attach", newAttachCommand},
	{"start", newStartCommand},
	{"kill", newKillCommand},
	{"sessions", newSessionsCommand},
	{"forget", newForgetCommand},
	{"panes", newPanesCommand},
	{"go", newGoCommand},
	{"install-skill", newInstallSkillCommand},
	{"events", newEventsCommand},
	{"subscribe", newSubscribeCommand},
}

func newStartCommand(in *invocation) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "start [-e CMD [--label NAME]]...",
		Short:   "Start a headless session in the background, and print its name once it answers",
		Example: "  magmux start -s work -e 'npm run dev' --label server -e bash --label shell",
	}
	options := client.StartOptions{Warnings: os.Stderr}
	forwardSessionFlags(in, cmd.Flags(), &options)
	return in.configureCommand(cmd, func(ctx context.Context, args []string) (err error) {
		if len(args) > 0 {
			return Usagef("unexpected argument %q: a command goes after -e, and a name after -s", args[0])
		}
		options.Program, err = os.Executable()
		if err != nil {
			return err
		}
		options.Name = in.session
		c, err := client.Start(ctx, options)
		if ended, ok := errors.AsType[*client.ExitError](err); ok {
			return convertEndedError(ended)
		} else if err != nil {
			return err
		}
		if in.isJSON {
			return printJSON(client.Session{Name: sockapi.SessionName(c.Sock()), Sock: c.Sock(), PID: c.PID()})
		}
		return printLines(sockapi.SessionName(c.Sock()))
	})
}

// convertEndedError keeps the status of a session that exited before it replied, as a short -w run can.
func convertEndedError(ended *client.ExitError) error {
	if ended.Status == 0 {
		printWarning("the session has already exited")
		return nil
	}
	return exitError{max(ended.Status, StatusFailed), ended.Error()}
}

// forwardSessionFlags declares every session flag in flags, and collects the values in options. Their order is kept,
// because --label applies to the preceding -e.
func forwardSessionFlags(in *invocation, flags *pflag.FlagSet, options *client.StartOptions) {
	in.root.Flags().VisitAll(func(flag *pflag.Flag) {
		if flag.Hidden || flags.Lookup(flag.Name) != nil {
			return
		}
		declareFlag := flags.FuncP
		if flag.Value.Type() == "bool" {
			declareFlag = flags.BoolFuncP
		}
		declareFlag(flag.Name, flag.Shorthand, flag.Usage, func(value string) error {
			switch flag.Name {
			case "id":
				return flags.Set("session", value)
			case "sock-dir":
				options.SockDir = value
			default:
				options.Flags = append(options.Flags, "--"+flag.Name+"="+value)
			}
			return nil
		})
	})
}

func newKillCommand(in *invocation) *cobra.Command {
	cmd := &cobra.Command{
		Use: "kill [SESSION]", Aliases: []string{sockapi.Shutdown.Name},
		Short:             "End a session, and wait until it has exited",
		ValidArgsFunction: completeSessions,
	}
	return in.configureCommand(cmd, func(ctx context.Context, args []string) error {
		if len(args) > 0 {
			if len(args) > 1 || args[0] == "" || in.session != "" {
				return Usagef("expected one session name")
			}
			in.session = args[0]
		}
		if err := in.requireSession(ctx); err != nil {
			return err
		}
		c, err := in.connect(ctx)
		if err != nil {
			return err
		}
		return c.Stop(ctx)
	})
}

func newSessionsCommand(in *invocation) *cobra.Command {
	cmd := &cobra.Command{Use: "sessions", Short: "List your sessions, running and saved"}
	in.configureCommand(cmd, func(ctx context.Context, args []string) error {
		if err := parsePositionals(nil, args); err != nil {
			return err
		}
		running, err := client.Sessions(ctx, "")
		if err != nil {
			return err
		}
		files, err := eventloop.ListSavedSessions(client.GetSocketDirectory())
		if err != nil {
			printWarning("cannot list the saved sessions: %v", err)
		}
		sessions := finder.MergeSessions(running, files)
		switch {
		case in.isJSON:
			return printJSON(sessions)
		case len(sessions) == 0:
			return nil
		}
		rows := [][]string{{"NAME", "PID", "KIND", "ATTACHED", "DIR", "PANES"}}
		for _, s := range sessions {
			pid := "-"
			if s.PID != 0 {
				pid = fmt.Sprint(s.PID)
			}
			attached := "no"
			if s.Attached {
				attached = "yes"
			}
			kind := cmp.Or(string(s.Kind), "-")
			rows = append(rows, []string{s.Name, pid, kind, attached, cmp.Or(s.Dir, "-"), s.DescribePanes()})
		}
		return printLines(formatTable(rows))
	})
	cmd.Flag("session").Hidden = true
	return cmd
}

func listSessionNames(ctx context.Context) (names []string) {
	sessions, _ := client.Sessions(ctx, "") // an error leaves no names
	for _, s := range sessions {
		names = append(names, s.Name)
	}
	return names
}
