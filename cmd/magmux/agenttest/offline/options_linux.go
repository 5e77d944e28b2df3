package main

import (
	"encoding/json/v2"
	"errors"
	"flag"
	"fmt"
	"os"
	"strings"
	"time"

	"magmux/cmd/magmux/agenttest/agents"
	"magmux/cmd/magmux/agenttest/mock"
	"magmux/sockapi"
)

// options is the command line of run.
type options struct {
	agent     agents.Agent
	agentsDir string
	agentArgs []string
	env       []string
	scratch   string
	hook      string
	settings  string
	untrusted bool
	delay     time.Duration
	dump      bool
	playbook  mock.Playbook
}

func parseOptions(args []string) (options, error) {
	var o options
	flags := flag.NewFlagSet("offline run", flag.ExitOnError)
	flags.StringVar(&o.scratch, "scratch", "",
		"keep home/, project/ and mock.jsonl in `DIR` (default: a temporary one, removed afterwards)")
	flags.DurationVar(&o.delay, "delay", mock.DefaultDelay, "how long the mock waits before a reply")
	flags.BoolVar(&o.dump, "dump", false, "keep the body of each model request in the scratch directory")
	flags.StringVar(&o.hook, "hook", "",
		"run the shell `COMMAND` with each hook event on its stdin (claude, codex, gemini)")
	flags.BoolVar(&o.untrusted, "untrusted", false, "show the first-run trust dialog (claude, codex, gemini)")
	flags.StringVar(&o.settings, "settings", "",
		"add `TEXT` to the configuration: JSON members, or TOML tables for codex")
	flags.Func("playbook", "have the mock follow the mock.Playbook in the JSON `FILE`", func(path string) error {
		data, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		return json.Unmarshal(data, &o.playbook, sockapi.DecodeOptions)
	})
	flags.Func("env", "give the agent `NAME=VALUE` too; may be repeated", func(entry string) error {
		if !strings.Contains(entry, "=") {
			return errors.New("expected NAME=VALUE")
		}
		o.env = append(o.env, entry)
		return nil
	})
	err := flags.Parse(args)
	if err != nil || flags.NArg() == 0 {
		return o, errors.New(usage)
	}
	o.agentArgs = flags.Args()[1:]
	o.agent, err = agents.FindByName(flags.Arg(0))
	if err != nil {
		return o, err
	}
	o.agentsDir, err = agents.GetInstallDirectory()
	if err != nil {
		return o, err
	}
	if !o.agent.IsInstalled(o.agentsDir) {
		return o, fmt.Errorf(`%s %s is not in %s: run "offline install %[1]s"`,
			o.agent.Name, o.agent.Version, o.agentsDir)
	}
	return o, nil
}
