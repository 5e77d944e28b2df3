// Command magmux is a terminal multiplexer for people who run coding agents,
// and for the agents that drive them.
package main

import (
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"magmux/cmd/magmux/cli"
	"magmux/sockapi/sanitize"
)

func main() {
	var status int
	initVersion()
	root := newRootCommand(&status)
	cli.AddSubcommands(root, os.Args[1:], &status)
	err := root.Execute()
	if _, isUsage := errors.AsType[cli.UsageError](err); isUsage {
		printWarning(err.Error() + " (see magmux --help)")
		status = cli.StatusBadUsage
	} else if err != nil {
		fmt.Fprintln(os.Stderr, "magmux:", sanitize.SanitizeText(err.Error()))
		status = cli.StatusFailed
	}
	os.Exit(status)
}

// printWarning writes one sanitized line to stderr.
func printWarning(line string) { fmt.Fprintln(os.Stderr, "magmux:", sanitize.SanitizeLine(line)) }

func newRootCommand(status *int) *cobra.Command {
	var f sessionFlags
	root := &cobra.Command{
		Use:   "magmux [-e CMD [--label NAME]]... [flags]",
		Short: "A terminal multiplexer for coding agents and the people who run them",
		Long: `magmux runs commands side by side in panes; with none, three shells.
Programs drive it over a Unix socket, named to each pane in MAGMUX_SOCK.

For a session that outlives its terminal, use magmux attach.

Keys, after Ctrl-G: ? every key, c new shell, Tab next pane, [ scroll back,
Esc normal mode, q quit. Click to focus, drag to copy, wheel to scroll.`,
		Example: `  magmux -e claude
  magmux -e 'npm test -- --watch' --label tests -e 'npm run dev' --label server
  magmux --headless -w -e 'go test ./...' -e 'go vet ./...'`,
		Version:           version,
		SilenceUsage:      true,
		SilenceErrors:     true,
		CompletionOptions: cobra.CompletionOptions{DisableDefaultCmd: true},
		Args: func(root *cobra.Command, args []string) error {
			if len(args) > 0 {
				return cli.NewUnexpectedArgumentError(root, args[0])
			}
			return nil
		},
		RunE: func(*cobra.Command, []string) (err error) {
			*status, err = runSession(&f)
			return err
		},
	}
	root.SetFlagErrorFunc(func(_ *cobra.Command, err error) error { return cli.Usagef("%w", err) })
	f.declare(root.Flags())
	root.AddCommand(newHookCommand(), newMCPCommand())
	return root
}
