package main

import (
	"errors"
	"io"
	"strings"
	"testing"

	"magmux/cmd/magmux/cli"
)

func TestUnknownSubcommandSuggestions(t *testing.T) {
	for line, expected := range map[string]string{
		"atach":           "did you mean magmux attach? ",
		"sesions":         "did you mean magmux sessions? ",
		"ls":              "did you mean magmux sessions? ",
		"kill-server":     "did you mean magmux kill? ",
		"version":         "did you mean magmux --version? ",
		"htop":            `"htop": a command goes after -e`,
		"claude":          `"claude": a command goes after -e`,
		"-e git ls":       `"ls": a command goes after -e`,
		"completion tcsh": `unknown command "tcsh"`,
		"help nope":       `no help on "nope"`,
	} {
		args := strings.Fields(line)
		root := newRootCommand(new(int))
		cli.AddSubcommands(root, args, new(int))
		root.SetArgs(args)
		root.SetOut(io.Discard)
		if err := root.Execute(); !errors.As(err, new(cli.UsageError)) || !strings.Contains(err.Error(), expected) {
			t.Errorf("magmux %s: actual %v, expected %q", line, err, expected)
		}
	}
}
