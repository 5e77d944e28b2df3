package proc

import (
	"slices"

	"magmux/panes/program"
)

// relayPrograms connect a terminal to a program on another terminal, as on another machine or in a container.
var relayPrograms = []string{
	"ssh", "mosh-client", "docker", "podman", "kubectl", "sudo", "script", "asciinema",
	"screen", "tmux", "tmux: client",
}

// InspectInput returns the state of the terminal's input.
func (p *Process) InspectInput() program.InputState {
	if p.hasUnreadInput() {
		return program.InputState{HasUnread: true}
	}
	reader, group := p.FindReader(), p.getForegroundGroup()
	hasReader := reader.Kind == program.ShellReader || reader.Kind == program.ProgramReader && !reader.IsUncertain
	state := program.InputState{HasReader: hasReader}
	for _, pid := range listGroupDescendants(group, group) {
		state.IsRelayed = state.IsRelayed || slices.Contains(relayPrograms, readProcessName(pid))
		if !state.HasReader {
			state.HasReader = slices.ContainsFunc(listThreads(pid), pollsTerminal)
			state.IsOpaque = state.IsOpaque || !readBlockedState(pid).isKnown
		}
	}
	return state
}
