package agent

import (
	"path"
	"slices"
	"strings"
)

// A command such as `npm ci && claude` starts its agent late. Text that is typed before then stays in the
// terminal's input queue, and the agent reads it as keys, possibly at a first-run dialog.

// mentionsAgent reports whether any word of a command line is the name of an agent, or a path that ends in one.
func mentionsAgent(command string) bool {
	isSeparator := func(r rune) bool { return strings.ContainsRune(" \t\n;&|()'\"", r) }
	for word := range strings.FieldsFuncSeq(command, isSeparator) {
		name, _, _ := strings.Cut(path.Base(word), "@") // as in npx @openai/codex@latest
		hasName := func(a *Adapter) bool { return a.Name == name }
		if findAdapterByAppName(name) != nil || slices.ContainsFunc(adapters, hasName) {
			return true
		}
	}
	return false
}

// IsWaitingForLauncher reports whether the pane's command mentions an agent and nothing has read the terminal yet.
func (t *Tracker) IsWaitingForLauncher() bool { return t.isWaitingForLauncher }

// RecordTerminalReader records that a program other than an agent reads the terminal.
func (t *Tracker) RecordTerminalReader() { t.isWaitingForLauncher = false }
