// Package agents installs the real coding agents that magmux is tested with, and configures them to use the mock model
// server.
package agents

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// Agent is one program, at the version that the tests are written for.
type Agent struct {
	Name    string // the command name
	Package string // the npm package
	Version string

	runsOnNode bool // the others are native, and any Node.js version can install them
	configure  func(Setup) config
}

// All lists the agents.
var All = []Agent{
	{"claude", "@anthropic-ai/claude-code", "2.1.361", false, newClaudeConfig},
	{"codex", "@openai/codex", "0.182.0", true, newCodexConfig},
	{"pi", "@earendil-works/pi-coding-agent", "1.12.0", true, newPiConfig},
	{"gemini", "@google/gemini-cli", "0.72.0", true, newGeminiConfig},
	{"opencode", "opencode-ai", "1.19.6", false, newOpencodeConfig},
}

// FindByName returns the agent with the given command name.
func FindByName(name string) (Agent, error) {
	var names []string
	for _, agent := range All {
		if agent.Name == name {
			return agent, nil
		}
		names = append(names, agent.Name)
	}
	return Agent{}, fmt.Errorf("unknown agent %q: choose from %s", name, strings.Join(names, ", "))
}

// GetInstallDirectory returns AGENTS_DIR, or by default a directory in the user's cache.
func GetInstallDirectory() (string, error) {
	if dir := os.Getenv("AGENTS_DIR"); dir != "" {
		return filepath.Abs(dir)
	}
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", fmt.Errorf("set AGENTS_DIR: %w", err)
	}
	return filepath.Join(cache, "magmux", "agents"), nil
}

func (a Agent) getPackageSpec() string { return a.Package + "@" + a.Version }

func (a Agent) getProgramPath(dir string) string {
	return filepath.Join(dir, "node_modules", ".bin", a.Name)
}
