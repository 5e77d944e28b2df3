package cli

import (
	"context"
	"errors"
	"fmt"
	"io/fs"

	"github.com/spf13/cobra"

	"magmux/model/saved/store"
	"magmux/sockapi"
	"magmux/sockapi/client"
	"magmux/sockapi/endpoint"
)

func newForgetCommand(in *invocation) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "forget NAME",
		Short: "Delete a saved session, so that attach starts a new one",
		ValidArgsFunction: func(*cobra.Command, []string, string) (names []string, _ cobra.ShellCompDirective) {
			stateDir, _ := sockapi.GetStateDirectory()
			entries, _ := store.List(stateDir, client.GetSocketDirectory()) // an error leaves no completions
			for _, e := range entries {
				names = append(names, e.Name)
			}
			return names, cobra.ShellCompDirectiveNoFileComp
		},
	}
	sockDir := cmd.Flags().String("sock-dir", "", "the `DIR` that its socket was in")
	in.configureCommand(cmd, func(_ context.Context, args []string) error {
		if len(args) != 1 || args[0] == "" || in.session != "" {
			return Usagef("expected one session name")
		}
		destination, err := resolveDestination(args[0], *sockDir)
		if err != nil {
			return err
		}
		if client.IsListening(endpoint.ResolveSocketPath(destination.Sock)) {
			return fmt.Errorf("%s is running, and would save itself again: end it first, with magmux kill", args[0])
		}
		stateDir, err := sockapi.GetStateDirectory()
		if err != nil {
			return err
		}
		err = store.Remove(store.GetPath(stateDir, destination.Sock))
		if errors.Is(err, fs.ErrNotExist) {
			return fmt.Errorf("no session is saved as %s", args[0])
		}
		return err
	})
	cmd.Flag("session").Hidden, cmd.Flag("json").Hidden = true, true
	return cmd
}
