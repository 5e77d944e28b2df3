package main

import (
	"os"
	"strings"

	"magmux/cmd/magmux/agenttest/agents"
)

func install(args []string) error {
	dir, err := agents.GetInstallDirectory()
	if len(args) > 0 && strings.Contains(args[0], "/") {
		dir, args, err = args[0], args[1:], nil
	}
	if err != nil {
		return err
	}
	if len(args) == 0 {
		return agents.Install(dir, agents.All, os.Stderr)
	}
	selected := make([]agents.Agent, len(args))
	for i, name := range args {
		selected[i], err = agents.FindByName(name)
		if err != nil {
			return err
		}
	}
	return agents.Install(dir, selected, os.Stderr)
}
