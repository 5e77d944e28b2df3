// Package cli implements magmux's subcommands. Each verb of sockapi.Verbs becomes a subcommand from its declaration
// alone; verb_specs.go customizes the arguments and output of the common ones.
package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"magmux/model/settings"
	"magmux/sockapi/client"
)

// A subcommand is built only if it may be run, because building one adds to startup time.
type subcommand struct {
	name  string
	build func(*invocation) *cobra.Command
}

// An invocation is one run of a subcommand, with the flags that all subcommands share.
type invocation struct {
	root    *cobra.Command
	status  *int
	session string
	isJSON  bool
	timeout time.Duration
}

// AddSubcommands adds to root the subcommands that args could need: none for a session, and all of them for help. They
// print their own errors, and set *status.
func AddSubcommands(root *cobra.Command, args []string, status *int) {
	if !needsSubcommands(args) {
		return
	}
	all := append(getVerbSubcommands(), sessionSubcommands...)
	if i := slices.IndexFunc(all, func(s subcommand) bool { return s.name == args[0] }); i >= 0 {
		all = all[i : i+1]
	} else {
		defer configureHelp(root)
	}
	in := &invocation{root: root, status: status}
	for _, s := range all {
		if !slices.ContainsFunc(root.Commands(), func(c *cobra.Command) bool { return c.Name() == s.name }) {
			root.AddCommand(s.build(in))
		}
	}
}

func needsSubcommands(args []string) bool {
	if len(args) == 0 {
		return false
	}
	first := args[0]
	return !strings.HasPrefix(first, "-") || strings.HasPrefix(first, "-s") || strings.HasPrefix(first, "--session") ||
		slices.Contains(args, "--help") || slices.Contains(args, "-h")
}

// configureCommand adds the shared flags to cmd, and makes it call run with a context that carries --timeout.
func (in *invocation) configureCommand(cmd *cobra.Command, run func(context.Context, []string) error) *cobra.Command {
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringVarP(&in.session, "session", "s", "", "the session's `NAME`, pid or socket")
	flags.BoolVar(&in.isJSON, "json", false, "print JSON")
	if flags.Lookup("timeout") == nil {
		flags.Func("timeout", "time out after `SECS`, with status 124", func(text string) (err error) {
			in.timeout, err = ParseDurationFlag(text)
			return err
		})
	}
	_ = cmd.RegisterFlagCompletionFunc("session", completeSessions) // fails only without the flag
	if cmd.ValidArgsFunction == nil {
		cmd.ValidArgsFunction = cobra.NoFileCompletions
	}
	cmd.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		in.reportError(cmd, UsageError{err})
		return nil
	})
	cmd.Run = func(cmd *cobra.Command, args []string) {
		ctx := cmd.Context()
		if in.timeout > 0 {
			var stop context.CancelFunc
			ctx, stop = context.WithTimeout(ctx, in.timeout)
			defer stop()
		}
		// An unset variable in -s "$name" must not select a different session.
		if flags.Changed("session") && in.session == "" {
			in.reportError(cmd, Usagef("the session's name is empty"))
		} else if err := run(ctx, args); err != nil {
			in.reportError(cmd, err)
		}
	}
	return cmd
}

func (in *invocation) connect(ctx context.Context) (*client.Client, error) {
	c, err := client.Connect(ctx, in.session)
	if errors.Is(err, client.ErrSeveralSessions) {
		return nil, fmt.Errorf("%w; choose one with -s", err)
	}
	if err != nil {
		return nil, err
	}
	return c, c.WaitUntilResponding(ctx)
}

// requireSession fails unless the session was given explicitly. Irreversible commands do not default to the only
// session.
func (in *invocation) requireSession(ctx context.Context) error {
	if client.LocateSocket(in.session) != "" {
		return nil
	}
	names := listSessionNames(ctx)
	if len(names) == 0 {
		return fmt.Errorf("%w in %s", client.ErrNoSession, client.GetSocketDirectory())
	}
	return Usagef("this command has no default session: select one of %s with -s", strings.Join(names, ", "))
}

// ParseDurationFlag parses a non-negative number of seconds, or a duration with its unit.
func ParseDurationFlag(text string) (time.Duration, error) {
	duration, err := settings.ParseDuration(text)
	if err != nil || duration < 0 {
		return 0, errors.New("it must be a number of seconds, or a time such as 2m30s")
	}
	return duration, nil
}
