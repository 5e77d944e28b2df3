package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	tty "github.com/charmbracelet/x/term"
	"github.com/spf13/cobra"
	"golang.org/x/sys/unix"

	"magmux/cmd/magmux/attach"
	"magmux/sockapi"
	"magmux/sockapi/client"
	"magmux/sockapi/sanitize"
)

func newGoCommand(in *invocation) *cobra.Command {
	cmd := in.configureCommand(&cobra.Command{
		Use:   "go SESSION[:PANE]",
		Short: "Go to a pane of any running session",
		Long: `Go to a pane of any running session. PANE is an id or a label, and :PANE is one of
the session that this is run in. In a pane it moves the terminal that is showing
that session. Anywhere else it attaches, and detaches any other terminal.`,
		Example: `  magmux go work:2
  magmux go work:api
  magmux panes is:blocked | fzf | awk '{print $1}' | xargs magmux go`,
		ValidArgsFunction: completeTargets,
	}, func(ctx context.Context, args []string) error {
		if len(args) != 1 {
			return Usagef("expected one pane, as in work:2")
		}
		currentSock := client.LocateSocket(in.session)
		if in.session == "" {
			currentSock = client.FindCurrentSocket(ctx)
		}
		destination, err := parseTarget(args[0], currentSock)
		if err != nil {
			return err
		}
		// Check first: if the session rejected the terminal, it would return here but this command would exit with 0.
		if err := checkTarget(ctx, destination, currentSock); err != nil {
			return err
		}
		if currentSock != "" {
			return moveTerminal(ctx, currentSock, destination)
		}
		if err := ensureTerminalStdin(); err != nil {
			return err
		}
		return in.runAttachClient(ctx, destination, attach.Options{})
	})
	cmd.Flag("json").Hidden = true
	cmd.Flag("session").Usage = "move the terminal of the session of this `NAME`, as if run in one of its panes"
	return cmd
}

func parseTarget(text, sock string) (destination sockapi.Destination, err error) {
	name, pane, hasPane := strings.Cut(text, ":")
	if name != "" {
		sock = client.LocateSocket(name)
	}
	switch {
	case text == "" || hasPane && pane == "":
		return destination, Usagef("%q names no pane", text)
	case sock == "":
		return destination, Usagef("%q names no session, and this is not run in a pane", text)
	case hasPane:
		destination.Focus = sockapi.ParsePane(pane)
	}
	destination.Sock, err = filepath.Abs(sock)
	return destination, err
}

func checkTarget(ctx context.Context, destination sockapi.Destination, currentSock string) error {
	s, err := client.QuerySession(ctx, destination.Sock)
	switch {
	case err != nil:
		return err
	case s.Hung:
		return fmt.Errorf("%s is not answering", s.Name)
	case s.Kind == sockapi.ForegroundSession && destination.Sock != currentSock:
		return fmt.Errorf("%s is a foreground session, which keeps the terminal that it started in", s.Name)
	case !destination.Focus.IsSet:
		return nil
	}
	var names []string
	var ids []sockapi.PaneID
	for _, p := range filterOpenPanes(s.Panes) {
		names = append(names, getPaneName(p))
		if destination.Focus.Matches(p) {
			ids = append(ids, p.Pane)
		}
	}
	switch len(ids) {
	case 0:
		return sockapi.NoSuchPane.Errorf("%s has no such pane; it has %s", s.Name, strings.Join(names, ", "))
	case 1:
		return nil
	}
	return Usagef("the label %q belongs to panes %v of %s: specify an id", destination.Focus.Label, ids, s.Name)
}

func moveTerminal(ctx context.Context, currentSock string, destination sockapi.Destination) error {
	c, err := client.Dial(ctx, currentSock)
	if err != nil {
		return err
	}
	defer c.Close()
	return c.Switch(ctx, sockapi.SwitchArgs{To: destination.Sock, Focus: destination.Focus})
}

// ensureTerminalStdin duplicates the terminal on stdout to stdin if that is not one, as under xargs.
func ensureTerminalStdin() error {
	switch {
	case !tty.IsTerminal(os.Stdout.Fd()):
		return errors.New("outside a pane, go needs a terminal on stdout (over ssh, use ssh -t)")
	case tty.IsTerminal(os.Stdin.Fd()):
		return nil
	}
	return unix.Dup2(unix.Stdout, unix.Stdin)
}

func completeTargets(cmd *cobra.Command, args []string, _ string) ([]cobra.Completion, cobra.ShellCompDirective) {
	var targets []cobra.Completion
	if len(args) == 0 {
		sessions, _ := client.Sessions(cmd.Context(), "") // an error leaves no completions
		for _, p := range collectPanes(sessions) {
			description := sanitize.SanitizeLine(fmt.Sprintf("%s %.40s: %s", p.Label, p.Program(), p.StatusText()))
			targets = append(targets, cobra.CompletionWithDesc(sanitize.SanitizeLine(p.Target), description))
		}
	}
	return targets, cobra.ShellCompDirectiveNoFileComp
}
