package cli

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"
)

// helpGroups group the subcommands in the help. Other subcommands are listed after them.
var helpGroups = []struct{ title, names string }{
	{"Sessions", "attach detach forget go kill panes save sessions start switch"},
	{"Panes", "capture close list open read respawn run send subscribe wait"},
	{"The window", "drawer focus layout mirror overlay promote rename resize status take tint zoom"},
	{"Agents and their drivers", "agent ask events explain get hook ledger mcp notes pilot set transcript unset"},
}

// commandSuggestions maps a subcommand to the words that users type in place of it, mostly tmux commands.
var commandSuggestions = map[string]string{
	"attach":   "a attach-session new new-session",
	"capture":  "capture-pane",
	"close":    "kill-pane",
	"detach":   "detach-client",
	"kill":     "kill-server kill-session stop",
	"layout":   "select-layout",
	"list":     "list-panes",
	"open":     "new-window split split-window",
	"send":     "send-keys",
	"sessions": "list-sessions ls",
}

// configureHelp adds the help and completion commands to root, and groups its subcommands.
func configureHelp(root *cobra.Command) {
	root.CompletionOptions.DisableDefaultCmd = false
	root.InitDefaultCompletionCmd()
	completion, _, _ := root.Find([]string{"completion"}) // it was just added
	// Cobra rejects an unknown shell only if the command is runnable.
	completion.Args, completion.RunE = NoArgs, func(cmd *cobra.Command, _ []string) error { return cmd.Help() }
	root.InitDefaultHelpCmd()
	help, _, _ := root.Find([]string{"help"})
	help.Args = func(_ *cobra.Command, args []string) error {
		if group, _, _ := root.Find(args); group == root && len(args) > 0 {
			return Usagef("no help on %q, which is not a subcommand", args[0])
		}
		return nil
	}
	for _, group := range helpGroups {
		root.AddGroup(&cobra.Group{ID: group.title, Title: group.title + ":"})
		for _, cmd := range root.Commands() {
			if slices.Contains(strings.Fields(group.names), cmd.Name()) {
				cmd.GroupID = group.title
			}
		}
	}
}

// NewUnexpectedArgumentError returns the error for a word after magmux that is not a subcommand.
func NewUnexpectedArgumentError(root *cobra.Command, word string) error {
	root.SuggestionsMinimumDistance = len(word) / 3 // a fixed distance would match any short program name
	suggestions := root.SuggestionsFor(word)
	for name, words := range commandSuggestions {
		if slices.Contains(strings.Fields(words), word) {
			suggestions = []string{name}
		}
	}
	if word == "version" {
		suggestions = []string{"--version"}
	}
	const hint = "a command goes after -e, in quotes"
	// After a flag, word is more likely part of an unquoted command.
	if len(suggestions) > 0 && len(suggestions) <= 3 && root.Flags().NFlag() == 0 {
		alternatives := strings.Join(suggestions, " or ")
		return Usagef("unexpected argument %q: did you mean magmux %s? If not, %s", word, alternatives, hint)
	}
	return Usagef("unexpected argument %q: %s", word, hint)
}
