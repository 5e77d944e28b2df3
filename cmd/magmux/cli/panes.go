package cli

import (
	"cmp"
	"context"
	"os"
	"slices"
	"strings"
	"time"

	tty "github.com/charmbracelet/x/term"
	"github.com/spf13/cobra"

	"magmux/model/finder"
	"magmux/sockapi/client"
	"magmux/statusbar"
)

func newPanesCommand(in *invocation) *cobra.Command {
	cmd := in.configureCommand(&cobra.Command{
		Use:   "panes [FILTER]...",
		Short: "List the panes of all your sessions, most recent output first",
		Long: `List the panes of all your sessions, most recent output first.

Every term of the filter must match, and a leading - negates a term. A word matches
any column; cmd:, session:, name:, title:, cwd: and id: match one; is: takes
` + finder.StateKeywords + ".",
		Example: "  magmux panes cmd:claude -is:busy\n  magmux panes | fzf | awk '{print $1}' | xargs magmux go",
	}, func(ctx context.Context, args []string) error {
		sessions, err := in.querySessions(ctx)
		if err != nil {
			return err
		}
		filter := finder.ParseFilter(strings.Join(args, " "))
		for _, warning := range []string{filter.Warning, finder.DescribeUnresponsiveSessions(sessions)} {
			if warning != "" {
				printWarning("%s", warning)
			}
		}
		matches := slices.DeleteFunc(collectPanes(sessions), func(p *finder.Pane) bool { return !filter.Match(p) })
		if in.isJSON {
			return printJSON(matches)
		}
		cols, _, _ := tty.GetSize(os.Stdout.Fd()) // 0 if stdout is not a terminal
		return printLines(formatPanesTable(matches, cols))
	})
	allowExclusionTerms(in, cmd)
	return cmd
}

// querySessions returns every session, or the one that -s names.
func (in *invocation) querySessions(ctx context.Context) ([]client.Session, error) {
	if in.session == "" {
		return client.Sessions(ctx, "")
	}
	session, err := client.QuerySession(ctx, client.LocateSocket(in.session))
	return []client.Session{session}, err
}

func collectPanes(sessions []client.Session) []*finder.Pane {
	caller := finder.Context{Sock: client.FindCurrentSocketIn(sessions), Home: os.Getenv("HOME"), Now: time.Now()}
	return caller.ListPanes(sessions)
}

// allowExclusionTerms keeps a filter term such as -is:busy from being parsed as flags.
func allowExclusionTerms(in *invocation, cmd *cobra.Command) {
	run := cmd.Run
	cmd.DisableFlagParsing = true
	cmd.Run = func(cmd *cobra.Command, args []string) {
		for i, arg := range args {
			if strings.HasPrefix(arg, "-") && !strings.HasPrefix(arg, "--") && arg != "-s" && arg != "-h" {
				args[i] = " " + arg
			}
		}
		if err := cmd.Flags().Parse(args); err != nil {
			in.reportError(cmd, UsageError{err})
		} else if cmd.Flags().Changed("help") {
			cmd.HelpFunc()(cmd, nil)
		} else {
			run(cmd, cmd.Flags().Args())
		}
	}
}

// formatPanesTable adds a header and truncates lines only if cols > 0. In a pipe, every line is complete and starts
// with a pane.
func formatPanesTable(panes []*finder.Pane, cols int) string {
	var rows [][]string
	if cols > 0 && len(panes) > 0 {
		rows = [][]string{{"PANE", "LABEL", "COMMAND", "STATE", "AGE", "DIR", "ABOUT"}}
	}
	const maxCommandWidth = 32
	for _, p := range panes {
		command := statusbar.Truncate(p.Program(), maxCommandWidth)
		row := []string{p.Target, p.Label, command, p.StatusText(), p.Age, p.DisplayDirectory}
		for i := range row {
			row[i] = cmp.Or(row[i], "-")
		}
		rows = append(rows, append(row, strings.TrimSpace(p.AlertMarker()+" "+p.Summary())))
	}
	lines := strings.Split(formatTable(rows), "\n")
	for i := 0; cols > 0 && i < len(lines); i++ {
		lines[i] = statusbar.Truncate(lines[i], cols)
	}
	return strings.Join(lines, "\n")
}
