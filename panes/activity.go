package panes

import (
	"slices"

	"magmux/panes/agent"
)

// A ShellState is the state of a pane's interactive shell at the last foreground poll.
type ShellState uint8

const (
	// NoShell means that the pane's own command is in the foreground, or that the pane has not been polled.
	NoShell ShellState = iota
	// AtPrompt means that the shell is in the foreground.
	AtPrompt
	// RunningJob means that the shell has a foreground job.
	RunningJob
)

// fullScreenInput records that the user typed into a program on the alternate screen.
type fullScreenInput struct {
	typed bool
	// pid is the foreground process at that time.
	pid int
}

// RecordUserInput records that the user typed or pasted into the pane.
func (p *Pane) RecordUserInput() {
	if p.Running() && p.Term.IsAlternateScreen() {
		p.fullScreenInput = fullScreenInput{typed: true, pid: p.Foreground.PID}
	}
}

// HasFullScreenInput reports whether the user typed into a full-screen program that still runs.
func (p *Pane) HasFullScreenInput() bool { return p.Running() && p.fullScreenInput.typed }

// ObserveJob updates ShellState from the foreground job, and reports whether it changed. job lists parents first, and
// atPrompt is true if job[0] is a shell at its prompt.
func (p *Pane) ObserveJob(job []agent.Program, atPrompt bool) (changed bool) {
	if len(job) == 0 {
		return false
	}
	previous := p.ShellState
	switch {
	case atPrompt:
		p.ShellState = AtPrompt
	case job[0].PID != p.PID || p.CommandLine() == "": // job control starts a new process group
		p.ShellState = RunningJob
	default:
		p.ShellState = NoShell
	}
	// An editor leaves the alternate screen while it runs a shell command.
	pid := p.fullScreenInput.pid
	isRunning := slices.ContainsFunc(job, func(program agent.Program) bool { return program.PID == pid })
	if atPrompt || !isRunning && !p.Term.IsAlternateScreen() {
		p.fullScreenInput = fullScreenInput{}
	}
	return p.ShellState != previous
}

// IsWorking reports whether the pane runs an agent's turn, a shell's foreground job or its own command.
func (p *Pane) IsWorking() bool {
	switch status := p.Agent.Status(); {
	case !p.Running() || status == agent.Blocked:
		return false
	case status.IsPresent():
		return status == agent.Starting || status == agent.Working || p.Agent.HasBackgroundWork()
	case p.ShellState == NoShell:
		return p.CommandLine() != ""
	}
	return p.ShellState == RunningJob
}
