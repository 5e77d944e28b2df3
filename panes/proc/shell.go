package proc

import (
	_ "embed" // for the shells' scripts
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"

	"magmux/panes/program"
	"magmux/sockapi/shellwords"
)

// An interactive bash, zsh or fish is started with a script that has it mark its
// commands by OSC 133 and report its directory by OSC 7. None of its files is changed.

var (
	//go:embed shell/marks.bash
	bashScript string
	//go:embed shell/marks.zsh
	zshScript string
	//go:embed shell/marks.fish
	fishScript string

	interactiveFlag = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(-[il]+|--login|--interactive)$`)
	})
)

const (
	// scriptFD is where bash finds its script: above those that profiles use for themselves.
	scriptFD = 77
	// savedValueVariable holds "=" and the original value of a variable that was overridden to point at a script. It is
	// empty if that variable was not set.
	savedValueVariable = "MAGMUX_LENT"
	fishVariable       = "MAGMUX_MARKS"
)

// The first flags of a shell that was given a script.
var (
	bashFlags      = []string{"--rcfile", "/dev/fd/" + strconv.Itoa(scriptFD)}
	bashLoginFlags = []string{"--posix"}
	zshFlags       = []string{"--rcs"} // the default, so it only shows whose shell this is
	fishFlags      = []string{"--init-command", `eval "$` + fishVariable + `"`}
)

// hasScript distinguishes a shell that magmux started from one that replaced it by exec.
func hasScript(args []string) bool {
	return slices.ContainsFunc([][]string{bashFlags, bashLoginFlags, zshFlags, fishFlags}, func(flags []string) bool {
		return len(args) > len(flags) && slices.Equal(args[1:1+len(flags)], flags)
	})
}

// A shellIntegration is what one shell needs to find its script. The zero value is for any other program.
type shellIntegration struct {
	argv, env []string
	// overriddenName is a variable that must have overrideValue while the shell starts.
	overriddenName, overrideValue string
	// pipe has bash's script, and dir zsh's. Only its owner can enter dir.
	pipe *os.File
	dir  string
}

// addShellIntegration returns the spec as it is unless it runs just a shell for which there is a script.
// A shell that cannot be given its script still starts, and reports nothing.
func addShellIntegration(s program.Spec) (program.Spec, shellIntegration) {
	words, prefix := s.Argv, ""
	switch {
	case len(words) > 0:
	case s.Command == "" && startsLoginShell(program.GetShell(s.Env)):
		words = []string{program.GetShell(s.Env), "-l"}
	case s.Command == "":
		words, prefix = []string{program.GetShell(s.Env)}, "exec "
	default:
		command, replaces := strings.CutPrefix(strings.TrimSpace(s.Command), "exec ")
		outer := filepath.Base(program.GetShell(s.Env))
		// Other shells close the descriptors that they inherit, or quote differently.
		words = strings.Fields(command)
		if shellwords.Quote(words...) != command || outer != "fish" && !slices.Contains(posixShells, outer) {
			return s, shellIntegration{}
		}
		if replaces {
			prefix = "exec "
		}
	}
	in, err := prepareIntegration(words, s.Env)
	if err != nil || in.argv == nil {
		in.closePipe()
		in.removeDir()
		return s, shellIntegration{}
	}
	s.Env = slices.Concat(s.Env, in.env)
	if hasLoginFlag(words[1:]) {
		script := buildRestorePathScript(words[0], loginRestoreVariable, program.Getenv(s.Env, "PATH"))
		s.Env = append(s.Env, loginRestoreVariable+"="+script)
	}
	if len(s.Argv) == 0 && s.Command+prefix != "" {
		s.Command = prefix + shellwords.Quote(in.buildOverrideCommand()...)
	} else {
		s.Argv, s.Env = in.argv, in.applyOverride(s.Env)
	}
	return s, in
}

func prepareIntegration(words, env []string) (in shellIntegration, err error) {
	isOtherFlag := func(flag string) bool { return !interactiveFlag().MatchString(flag) }
	if len(words) == 0 || slices.ContainsFunc(words[1:], isOtherFlag) {
		return in, nil
	}
	executable, userFlags := words[:1], words[1:]
	switch filepath.Base(words[0]) {
	case "bash":
		return prepareBash(words[0], userFlags, env)
	case "fish":
		in.argv, in.env = slices.Concat(executable, fishFlags, userFlags), []string{fishVariable + "=" + fishScript}
	case "zsh":
		in.dir, err = os.MkdirTemp("", "magmux-zsh-")
		if err != nil {
			return in, err
		}
		in.argv, in.overriddenName = slices.Concat(executable, zshFlags, userFlags), "ZDOTDIR"
		in.overrideValue, err = filepath.Abs(in.dir)
		if err == nil {
			err = os.WriteFile(filepath.Join(in.dir, ".zshenv"), []byte(zshScript), 0o600)
		}
	}
	return in, err
}

// hasLoginFlag takes flags that match interactiveFlag.
func hasLoginFlag(flags []string) bool {
	return slices.ContainsFunc(flags, func(flag string) bool { return strings.Contains(flag, "l") })
}

func prepareBash(executable string, userFlags, env []string) (in shellIntegration, err error) {
	script, flags := fmt.Sprintf("exec %d<&-\n", scriptFD), bashFlags
	if hasLoginFlag(userFlags) {
		script += "__magmux_login=1\n"
		path, _ := findProgram(executable, program.Getenv(env, "PATH"))
		if runtime.GOOS == "darwin" && path == "/bin/bash" {
			userFlags = nil // Apple's ignores ENV, so it reads the profile without being a login shell
		} else {
			flags, in.overriddenName, in.overrideValue = bashLoginFlags, "ENV", bashFlags[1]
		}
	}
	in.argv = slices.Concat([]string{executable}, flags, userFlags)
	var w *os.File
	in.pipe, w, err = os.Pipe()
	if err != nil {
		return in, err
	}
	_, err = w.WriteString(script + bashScript) // it fits in the pipe
	// With no /dev/fd, bash would read neither the script nor the user's files.
	_, statErr := os.Stat(fmt.Sprint("/dev/fd/", in.pipe.Fd()))
	return in, errors.Join(err, statErr, w.Close())
}

// applyOverride returns env with the variable overridden.
func (in shellIntegration) applyOverride(env []string) []string {
	if in.overriddenName == "" {
		return env
	}
	savedValue := program.Getenv(env, in.overriddenName)
	if savedValue != "" {
		savedValue = "=" + savedValue
	}
	return append(env, savedValueVariable+"="+savedValue, in.overriddenName+"="+in.overrideValue)
}

// buildOverrideCommand returns argv wrapped in a command that overrides the variable. The login shell that runs it must
// not see the override, and may set the variable itself.
func (in shellIntegration) buildOverrideCommand() []string {
	if in.overriddenName == "" {
		return in.argv
	}
	script := fmt.Sprintf(`export %s="${%[2]s+=$%[2]s}" %[2]s="$0"; exec "$@"`, savedValueVariable, in.overriddenName)
	return slices.Concat([]string{"/bin/sh", "-c", script, in.overrideValue}, in.argv)
}

// buildDescriptorTable returns the table that the program starts with.
func (in shellIntegration) buildDescriptorTable(terminal uintptr) []uintptr {
	table := []uintptr{terminal, terminal, terminal}
	if in.pipe == nil {
		return table
	}
	const closed = ^uintptr(0)
	return slices.Concat(table, slices.Repeat([]uintptr{closed}, scriptFD-len(table)), []uintptr{in.pipe.Fd()})
}

func (in shellIntegration) closePipe() {
	if in.pipe != nil {
		_ = in.pipe.Close()
	}
}

// removeDir is for a zsh that never ran its script, which removes the directory itself.
func (in shellIntegration) removeDir() {
	// Once it is removed, another user may create a directory with its name.
	info, err := os.Lstat(in.dir)
	if err == nil && info.IsDir() && int(info.Sys().(*syscall.Stat_t).Uid) == os.Geteuid() {
		_ = os.Remove(filepath.Join(in.dir, ".zshenv"))
		_ = os.Remove(in.dir)
	}
}
