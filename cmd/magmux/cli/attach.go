package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"magmux/cmd/magmux/attach"
	"magmux/panes/theme"
	"magmux/sockapi"
	"magmux/sockapi/client"
)

func newAttachCommand(in *invocation) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "attach [NAME] [-e CMD [--label NAME]]...",
		Short: "Show a background session on this terminal, and start it if necessary",
		Long: `Show a background session on this terminal, and start it if necessary. NAME
defaults to the session of this directory. It can also be the name or pid of a
headless session. Ctrl-G d detaches, and the session keeps running. Except for
--record and --theme, flags apply only if the session has to be started.`,
		Example: `  magmux attach
  magmux attach work -e claude -e 'npm run dev'
  ssh -t host magmux attach work`,
		ValidArgsFunction: completeSessions,
	}
	var options attach.Options
	flags := cmd.Flags()
	flags.StringVar(&options.Record, "record", "",
		"record what the terminal shows in a new `FILE`, as asciicast v2, across sessions")
	flags.Func("theme", "the `PALETTE` for this terminal: light, dark or auto", func(name string) (err error) {
		options.Theme = name
		_, err = theme.ParseChoice(name)
		return err
	})
	var startOptions client.StartOptions
	forwardSessionFlags(in, flags, &startOptions)
	in.configureCommand(cmd, func(ctx context.Context, args []string) (err error) {
		if len(args) > 0 {
			if len(args) > 1 || args[0] == "" || in.session != "" {
				return Usagef("expected one session name: a command goes after -e, in quotes")
			}
			in.session = args[0]
		}
		if flags.Changed("headless") {
			return Usagef("--headless is for magmux start")
		}
		destination, err := resolveDestination(in.session, startOptions.SockDir)
		if err != nil {
			return err
		}
		options.Flags = startOptions.Flags
		options.ExitWithSession = slices.ContainsFunc([]string{"wait", "wait-for", "timeout"}, flags.Changed)
		return in.runAttachClient(ctx, destination, options)
	})
	for _, name := range []string{"json", "headless"} {
		_ = flags.MarkHidden(name) // fails only without the flag
	}
	return cmd
}

// runAttachClient attaches this terminal to a session, and sets the exit status to that of the last session attached.
func (in *invocation) runAttachClient(ctx context.Context, target sockapi.Destination, options attach.Options) error {
	options.Version = in.root.Version
	options.PrintLine = func(line string) { printWarning("%s", line) }
	status, err := attach.Run(ctx, target, options)
	*in.status = status
	if ended, ok := errors.AsType[*client.ExitError](err); ok {
		return convertEndedError(ended)
	}
	return err
}

// resolveDestination sets Dir, which allows starting the session, only for a name: a pid or a path must be running.
func resolveDestination(name, sockDir string) (destination sockapi.Destination, err error) {
	if strings.Contains(name, "/") {
		destination.Sock, err = filepath.Abs(name)
		return destination, err
	}
	if !sockapi.IsAllDigits(name) {
		destination.Dir, err = os.Getwd()
		if err != nil && name == "" {
			return destination, fmt.Errorf("cannot name a session after this directory: %w", err)
		}
		if name == "" {
			name, err = client.GetDefaultName(destination.Dir)
			if err != nil {
				return destination, err
			}
		} else if err := sockapi.CheckID(name); err != nil {
			return destination, Usagef("cannot name a session %q: %v", name, err)
		}
	}
	if sockDir == "" {
		sockDir = client.GetSocketDirectory()
	}
	destination.Sock, err = filepath.Abs(sockapi.SocketPath(sockDir, name))
	return destination, err
}
