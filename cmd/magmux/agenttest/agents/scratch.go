package agents

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Scratch is the directory for all files that one run of an agent writes. Its path has no symlinks, because agents
// record trust by the resolved path.
type Scratch string

// Home is the agent's HOME.
func (s Scratch) Home() string { return filepath.Join(string(s), "home") }

// Project is the agent's working directory.
func (s Scratch) Project() string { return filepath.Join(string(s), "project") }

// MockLog is the path of the log, which has one mock.Event per line.
func (s Scratch) MockLog() string { return filepath.Join(string(s), "mock.jsonl") }

func (s Scratch) tempDir() string { return filepath.Join(string(s), "tmp") }
func (s Scratch) binDir() string  { return filepath.Join(string(s), "bin") }

// Setup describes one run.
type Setup struct {
	Scratch   Scratch
	MockURL   string
	Hook      string // a shell command that gets each hook event on stdin (claude, codex, gemini)
	Untrusted bool   // show the first-run trust dialog (claude, codex, gemini)
	Settings  string // more configuration: JSON members (claude, gemini, pi, opencode) or TOML tables (codex)
}

// Command starts a prepared agent. It must only be run without network access.
type Command struct {
	Argv []string
	Env  []string
}

// Prepare fills the scratch directory for the agent installed in dir.
func (a Agent) Prepare(dir string, setup Setup) (Command, error) {
	scratch, config := setup.Scratch, a.configure(setup)
	for _, sub := range []string{scratch.Home(), scratch.Project(), scratch.tempDir(), scratch.binDir()} {
		if err := os.MkdirAll(sub, 0o700); err != nil {
			return Command{}, err
		}
	}
	errs := []error{writeFile(filepath.Join(scratch.Project(), "notes.txt"), "one\ntwo\nthree\n")}
	for name, text := range config.files {
		errs = append(errs, writeFile(filepath.Join(scratch.Home(), name), text))
	}
	if a.runsOnNode {
		errs = append(errs, linkNode(dir, scratch))
	}
	return Command{
		Argv: append([]string{a.getProgramPath(dir)}, config.args...),
		Env:  slices.Concat(scratch.getEnvironment(), getPaneEnvironment(), config.env),
	}, errors.Join(errs...)
}

func (s Scratch) getEnvironment() []string {
	return []string{
		"HOME=" + s.Home(), "TMPDIR=" + s.tempDir(), "XDG_RUNTIME_DIR=" + s.tempDir(),
		"PATH=" + s.binDir() + ":/usr/bin:/bin",
		"USER=demo", "SHELL=/bin/bash", "LANG=C.UTF-8",
	}
}

// getPaneEnvironment returns the only inherited variables, so none of the user's keys or settings reach an agent.
func getPaneEnvironment() []string {
	env := []string{"TERM=" + cmp.Or(os.Getenv("TERM"), "xterm-256color")}
	for _, entry := range os.Environ() {
		if strings.HasPrefix(entry, "MAGMUX") || strings.HasPrefix(entry, "COLORTERM=") {
			env = append(env, entry)
		}
	}
	return env
}

// linkNode puts node on the agent's PATH, without the other programs in its directory.
func linkNode(dir string, scratch Scratch) error {
	node, err := findNode(dir)
	if err != nil {
		return err
	}
	link := filepath.Join(scratch.binDir(), "node")
	if err := os.Remove(link); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return os.Symlink(node, link)
}

func writeFile(path, text string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return os.WriteFile(path, []byte(text), 0o600)
}
