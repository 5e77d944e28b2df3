package cli

import (
	"encoding/json/v2"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"

	"magmux/sockapi"
)

func buildRootCommand(args ...string) *cobra.Command {
	root := &cobra.Command{Use: "magmux"}
	AddSubcommands(root, args, new(int))
	return root
}

func TestOnlyNeededSubcommandsAreBuilt(t *testing.T) {
	for expected, args := range map[int][]string{0: {"-w", "-e", "list"}, 1: {"capture", "api"}} {
		if actual := len(buildRootCommand(args...).Commands()); actual != expected {
			t.Errorf("%q built %d subcommands, expected %d", args, actual, expected)
		}
	}
}

func TestEveryVerbHasASubcommand(t *testing.T) {
	renamed := map[string]string{"open_pane": "open", "close_pane": "close"}
	root := buildRootCommand("--help")
	for _, verb := range sockapi.Verbs {
		name := verbSpec{verb: verb, usage: renamed[verb.Name]}.name()
		cmd, _, _ := root.Find([]string{name})
		if (cmd == root || cmd.Short == "") && !slices.Contains([]string{"cancel", "unsubscribe"}, name) {
			t.Errorf("%s has no subcommand", verb.Name)
		}
	}
}

func TestArgumentsAreDerivedFromVerbDeclaration(t *testing.T) {
	var args struct {
		sockapi.PaneArgs
		Name    string   `json:"name"`
		PauseMS int      `json:"pause_ms,omitzero"`
		Tags    []string `json:"tags,omitempty"`
		DryRun  *bool    `json:"dry_run,omitzero"`
	}
	fields := getFields(&args)
	usage := formatDefaultUsage("rename", fields)
	positionals, rest := splitFields(usage, fields)
	flags := new(cobra.Command).Flags()
	for _, f := range rest {
		f.declare(flags)
	}
	words := []string{"7", "--pause", "1.5", "--tags", "a,b", "--dry-run", "new", "--tags", "-"}
	if err := flags.Parse(words); err != nil {
		t.Fatal(err)
	}
	if err := parsePositionals(positionals, flags.Args()); err != nil {
		t.Fatal(err)
	}
	actual, _ := json.Marshal(args)
	const expected = `{"pane":7,"name":"new","pause_ms":1500,"tags":["a,b","-"],"dry_run":true}`
	if string(actual) != expected || usage != "rename PANE NAME" {
		t.Errorf("%s returned %s, expected %s", usage, actual, expected)
	}
}

func TestUnfinishedTurnHasNonzeroStatus(t *testing.T) {
	for outcome, expected := range map[sockapi.Outcome]int{
		sockapi.TurnBlocked:     statusBlocked,
		sockapi.TurnErrored:     statusNoAnswer,
		sockapi.TurnInterrupted: statusNoAnswer,
	} {
		if _, err := formatTurn(sockapi.TurnReport{Outcome: outcome}); err == nil || getExitStatus(err) != expected {
			t.Errorf("%s returned %v, expected the status %d", outcome, err, expected)
		}
	}
}

func TestHelpNamesOnlyExistingSubcommands(t *testing.T) {
	root := &cobra.Command{Use: "magmux"}
	root.AddCommand(&cobra.Command{Use: "hook"}, &cobra.Command{Use: "mcp"}) // main has these
	AddSubcommands(root, []string{"help"}, new(int))
	names := slices.Collect(maps.Keys(commandSuggestions))
	for _, group := range helpGroups {
		names = append(names, strings.Fields(group.names)...)
	}
	for _, name := range names {
		if cmd, _, _ := root.Find([]string{name}); cmd.Name() != name {
			t.Errorf("%q is not a subcommand; a subcommand has - where its verb has _", name)
		}
	}
}
