package program

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
)

// AgentSocketVariable names the socket of the user's ssh agent.
const AgentSocketVariable = "SSH_AUTH_SOCK"

// loginVariables describe one login's display and SSH connection, and are stale in the next.
var loginVariables = []string{
	"DISPLAY", "WAYLAND_DISPLAY", "XAUTHORITY", "XDG_SESSION_TYPE", "KRB5CCNAME",
	AgentSocketVariable, "SSH_AGENT_PID", "SSH_ASKPASS", "SSH_CLIENT", "SSH_CONNECTION", "SSH_TTY",
}

// ReplaceLoginVariables returns a copy of env whose display and SSH variables are those of loginEnv.
// agentLink, unless empty, replaces the path of that login's ssh agent.
func ReplaceLoginVariables(env, loginEnv []string, agentLink string) []string {
	env = RemoveVariables(env, loginVariables...)
	for _, name := range loginVariables {
		value := Getenv(loginEnv, name)
		if name == AgentSocketVariable && agentLink != "" && filepath.IsAbs(value) {
			value = agentLink
		}
		if value != "" && !strings.ContainsRune(value, 0) {
			env = append(env, name+"="+value)
		}
	}
	return env
}

// RemoveVariables returns a copy of env that has no entry for any of names.
func RemoveVariables(env []string, names ...string) []string {
	return slices.DeleteFunc(slices.Clone(env), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return slices.Contains(names, name)
	})
}

// Getenv returns the last value that env has for name.
func Getenv(env []string, name string) string {
	for _, entry := range slices.Backward(env) {
		if key, value, _ := strings.Cut(entry, "="); key == name {
			return value
		}
	}
	return ""
}

// GetShell returns the user's shell.
func GetShell(env []string) string { return cmp.Or(Getenv(env, "SHELL"), "/bin/sh") }

// outerTerminalVariables has the prefixes of the variables that describe the terminal in which magmux runs. They would
// be wrong in a pane. With COLUMNS and LINES set, curses programs also ignore resizes.
var outerTerminalVariables = []string{
	"COLUMNS=", "LINES=", "TERMCAP=", "TERM_PROGRAM", "TERM_SESSION_ID=", "TERM_FEATURES=", "LC_TERMINAL",
	"TMUX=", "TMUX_PANE=", "STY=", "WINDOW=", "ZELLIJ=", "ZELLIJ_PANE_ID=", "ZELLIJ_SESSION_NAME=",
	"ITERM_", "KITTY_", "WEZTERM_", "GHOSTTY_", "ALACRITTY_", "KONSOLE_", "GNOME_TERMINAL_", "TILIX_ID=", "TERMINATOR_",
	"VTE_VERSION=", "XTERM_VERSION=", "WT_SESSION=", "WT_PROFILE_ID=", "TERMINAL_EMULATOR=", "INSIDE_EMACS=",
}

// BuildPaneEnv returns a copy of env for a pane's program.
func BuildPaneEnv(env []string) []string {
	env = slices.DeleteFunc(slices.Clone(env), func(entry string) bool {
		return slices.ContainsFunc(outerTerminalVariables, func(prefix string) bool {
			return strings.HasPrefix(entry, prefix)
		})
	})
	return append(env, "TERM=xterm-256color", "COLORTERM=truecolor")
}
