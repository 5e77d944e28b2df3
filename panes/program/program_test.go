package program

import (
	"slices"
	"testing"
)

func TestBuildPaneEnvRemovesOuterTerminalVariables(t *testing.T) {
	env := BuildPaneEnv([]string{
		"TERM=xterm-kitty",
		"COLUMNS=80",
		"TMUX=/x",
		"TMUX_TMPDIR=/t",
		"TERM_PROGRAM_VERSION=1",
		"KITTY_PID=1",
		"HOME=/h",
	})
	expected := []string{"TERM=xterm-kitty", "TMUX_TMPDIR=/t", "HOME=/h", "TERM=xterm-256color", "COLORTERM=truecolor"}
	if !slices.Equal(env, expected) || Getenv(env, "TERM") != "xterm-256color" {
		t.Fatalf("actual %q, expected %q", env, expected)
	}
}
