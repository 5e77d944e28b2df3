package proc

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"

	"magmux/panes/program"
	"magmux/sockapi/shellwords"
)

// resolveCommand returns what to exec.
func resolveCommand(s program.Spec) (path string, argv, env []string, err error) {
	if s.Dir != "" {
		if info, err := os.Stat(s.Dir); err != nil || !info.IsDir() {
			cause := cmp.Or(errors.Unwrap(err), error(syscall.ENOTDIR))
			return "", nil, nil, fmt.Errorf("%w in cwd %s: %w", program.ErrUnrunnable, s.Dir, cause)
		}
	}
	argv, env = s.Argv, s.Env
	if len(argv) == 0 {
		argv, env = buildShellCommand(s)
	}
	path, err = findProgram(argv[0], program.Getenv(env, "PATH"))
	return path, argv, (&exec.Cmd{Env: env}).Environ(), err
}

// findProgram searches the program's own PATH, where exec.LookPath would search magmux's.
func findProgram(name, searchPath string) (string, error) {
	if strings.Contains(name, "/") {
		return name, nil
	}
	for _, dir := range filepath.SplitList(cmp.Or(searchPath, "/usr/bin:/bin")) {
		if path, err := exec.LookPath(filepath.Join(dir, name)); err == nil && filepath.IsAbs(dir) {
			return path, nil
		}
	}
	return "", fmt.Errorf("%w %s: not found in PATH", program.ErrUnrunnable, name)
}

var (
	posixShells = []string{"sh", "bash", "dash", "zsh", "ksh", "mksh", "ash"}
	otherShells = []string{"fish", "csh", "tcsh", "nu", "elvish", "xonsh"}
)

func isShell(name string) bool {
	return slices.Contains(posixShells, name) || slices.Contains(otherShells, name)
}

// buildShellCommand runs the command in a login shell, which repairs PATH after its profile has run.
func buildShellCommand(s program.Spec) (argv, env []string) {
	shell, command := program.GetShell(s.Env), s.Command
	switch {
	case command == "" && startsLoginShell(shell):
		return []string{shell, "-l"}, s.Env
	case command == "":
		command = "exec " + shellwords.Quote(shell)
	}
	script := buildRestorePathScript(shell, commandRestoreVariable, program.Getenv(s.Env, "PATH"))
	if script == "" {
		return []string{shell, "-l", "-c", command}, s.Env
	}
	return []string{shell, "-l", "-c", `eval "$` + commandRestoreVariable + `"; ` + command},
		append(slices.Clip(s.Env), commandRestoreVariable+"="+script)
}

// startsLoginShell reports whether a pane with no command keeps its login shell as the interactive one.
func startsLoginShell(shell string) bool {
	return runtime.GOOS == "darwin" || !slices.Contains(posixShells, filepath.Base(shell))
}
