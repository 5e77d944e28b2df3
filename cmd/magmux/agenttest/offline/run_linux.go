package main

import (
	"fmt"
	"os"
	"os/exec"
	"slices"
	"syscall"

	"magmux/cmd/magmux/agenttest/agents"
)

// A run is a chain of execs, so the agent has the pid, process group and
// terminal that the pane gave to this command, and no wrapper above it:
//
//	run → unshare → launch → the agent
//	                  └─ supervisor: serves the mock, and cleans up afterwards
const (
	launchStage     = "_launch"
	supervisorStage = "_supervisor"
)

func listCommands() map[string]func(args []string) error {
	return map[string]func([]string) error{
		"install": install, "run": run, launchStage: launch, supervisorStage: runSupervisor,
	}
}

// run uses unshare(1), because a Go process is multithreaded and so cannot enter a user namespace.
func run(args []string) error {
	if _, err := parseOptions(args); err != nil {
		return err
	}
	self, err := os.Executable()
	if err != nil {
		return err
	}
	unshare, err := exec.LookPath("unshare")
	if err != nil {
		return err
	}
	argv := []string{"unshare", "--net"}
	if os.Geteuid() != 0 {
		argv = append(argv, "--map-root-user")
	}
	return syscall.Exec(unshare, slices.Concat(argv, []string{self, launchStage}, args), os.Environ())
}

// launch execs the agent, but only after the supervisor has verified the namespace.
func launch(args []string) error {
	o, err := parseOptions(args)
	if err != nil {
		return err
	}
	config := supervisorConfig{
		AgentPID: os.Getpid(), Scratch: o.scratch, Delay: o.delay, Dump: o.dump, Playbook: o.playbook,
	}
	status, err := startSupervisor(config)
	if err != nil {
		return fmt.Errorf("start the mock: %w", err)
	}
	command, err := o.agent.Prepare(o.agentsDir, agents.Setup{
		Scratch: status.Scratch, MockURL: status.MockURL, Hook: o.hook, Untrusted: o.untrusted, Settings: o.settings,
	})
	if err != nil {
		return err
	}
	if err := os.Chdir(status.Scratch.Project()); err != nil {
		return err
	}
	// Environ keeps the last of a repeated name, so -env overrides.
	env := (&exec.Cmd{Env: append(command.Env, o.env...)}).Environ()
	return syscall.Exec(command.Argv[0], append(command.Argv, o.agentArgs...), env)
}
