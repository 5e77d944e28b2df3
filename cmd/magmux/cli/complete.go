package cli

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"magmux/sockapi/client"
	"magmux/sockapi/sanitize"
)

// completionTimeout keeps a hung session from hanging the shell.
const completionTimeout = time.Second

func (in *invocation) completePositionals(positionals []positional) cobra.CompletionFunc {
	return func(cmd *cobra.Command, args []string, prefix string) ([]cobra.Completion, cobra.ShellCompDirective) {
		if len(positionals) > 0 && positionals[0].isPane() && (len(args) == 0 || positionals[0].isList()) {
			return in.completePanes(cmd, args, prefix)
		}
		return nil, cobra.ShellCompDirectiveNoFileComp
	}
}

func (in *invocation) completePanes(cmd *cobra.Command, _ []string, _ string) ([]string, cobra.ShellCompDirective) {
	var names []cobra.Completion
	ctx, stop := context.WithTimeout(cmd.Context(), completionTimeout)
	defer stop()
	c, err := in.connect(ctx)
	if errors.Is(err, client.ErrSeveralSessions) {
		return completeTargets(cmd, nil, "")
	}
	if err == nil {
		list, _ := c.List(ctx) // an error leaves no completions
		for _, p := range filterOpenPanes(list.Panes) {
			if p.Label != sanitize.SanitizeLine(p.Label) {
				p.Label = ""
			}
			description := fmt.Sprintf("%s: %.60s", p.State, sanitize.SanitizeLine(p.Cmd))
			names = append(names, cobra.CompletionWithDesc(getPaneName(p), description))
		}
	}
	return names, cobra.ShellCompDirectiveNoFileComp
}

func completeSessions(cmd *cobra.Command, _ []string, _ string) ([]cobra.Completion, cobra.ShellCompDirective) {
	return listSessionNames(cmd.Context()), cobra.ShellCompDirectiveNoFileComp
}
