package e2e

import (
	"maps"
	"testing"

	"magmux/panes/term"
	"magmux/sockapi"
	"magmux/sockapi/expect"
)

// startShell starts shell in pane 0, with startupFiles and then overrides in its home.
func startShell(t *testing.T, shell string, overrides map[string]string) *session {
	t.Helper()
	requireProgram(t, shell)
	files := maps.Clone(startupFiles)
	maps.Copy(files, overrides)
	return launchOptions{files: files}.start(t, paneFlags(shell)...)
}

func TestPromptHooksReceivePipelineStatuses(t *testing.T) {
	t.Parallel()
	const bashHook = `'echo "[$? ${PIPESTATUS[*]}]"'`
	const fishConfig = ".config/fish/config.fish"
	runCases(t, map[string]struct{ shell, file, content string }{
		"bash":          {"bash", ".bashrc", "PROMPT_COMMAND=" + bashHook},
		"bash array":    {"bash", ".bashrc", "PROMPT_COMMAND+=(" + bashHook + ")"},
		"bash exported": {"bash", ".bashrc", "set -u; export PROMPT_COMMAND=" + bashHook + "' # comment'"},
		"bash traps":    {"bash", ".bashrc", "set -E; trap 'echo trapped' ERR; PROMPT_COMMAND=" + bashHook},
		"bash PS1":      {"bash", ".bashrc", `PS1='[$? ${PIPESTATUS[*]}] '`},
		"zsh":           {"zsh", ".zshrc", `show() { echo "[$? $pipestatus]" }; precmd_functions+=(show)`},
		"fish":          {"fish", fishConfig, `function fish_prompt; echo "[$status $pipestatus]"; end`},
	}, func(t *testing.T, c struct{ shell, file, content string }) {
		s := startShell(t, c.shell, map[string]string{c.file: c.content + "\n"})
		s.expectRun("false | cat", "", 0)
		s.waitForText(0, "[0 1 0]")
		expect.Equal(t, "status", getRunStatus(s.runCommand("true | false | sh -c 'exit 7'")), 7)
		s.waitForText(0, "[7 0 1 7]")
		s.expectRun("! false", "", 0)
		s.waitForText(0, "[0 1]")
	})
}

func TestBashHookAddedAtPromptReceivesLastStatus(t *testing.T) {
	t.Parallel()
	const hook = `'echo "[$? ${PIPESTATUS[*]} $_]"'`
	runCases(t, map[string]struct{ rc, change string }{
		"assigned":  {"", "PROMPT_COMMAND=" + hook},
		"prepended": {"PROMPT_COMMAND=true", "PROMPT_COMMAND=" + hook + `"; $PROMPT_COMMAND"`},
		"appended":  {"export PROMPT_COMMAND=", `PROMPT_COMMAND="${PROMPT_COMMAND:+$PROMPT_COMMAND;}"` + hook},
	}, func(t *testing.T, c struct{ rc, change string }) {
		s := startShell(t, "bash", map[string]string{".bashrc": c.rc})
		s.runCommand(c.change)
		s.expectRun("test -z word", "", 1)
		s.waitForText(0, "[1 1 word]")
		s.expectRun("true | false", "", 1)
		s.waitForText(0, "[1 0 1 ")
	})
}

func TestLoginShellKeepsInheritedPathOrder(t *testing.T) {
	t.Parallel()
	// This is the effect of macOS's path_helper.
	const profile = `export PATH="/usr/bin:/bin:/venv"` + "\n"
	runCases(t, map[string]struct{ shell, profilePath string }{
		"bash": {"bash", ".bash_profile"}, "zsh": {"zsh", ".zprofile"}, "fish": {"fish", ".config/fish/config.fish"},
	}, func(t *testing.T, c struct{ shell, profilePath string }) {
		program := requireProgram(t, c.shell)
		files := maps.Clone(startupFiles)
		files[c.profilePath] = profile
		files[".zshrc"] += "setopt warn_create_global\n"
		env := []string{"SHELL=" + program, "PATH=/venv:/usr/bin:/bin", "COLUMNS=200"}
		s := launchOptions{files: files, env: env}.start(t, paneFlags(idleCommand)...)
		const command = `echo "$PATH$MAGMUX_RESTORE_PATH$MAGMUX_RESTORE_LOGIN_PATH."`
		interactive := s.openPane(jsonObject{"argv": []string{program, "-l"}})
		result := callAs[sockapi.RunResult](s.client, "run", jsonObject{"pane": interactive, "text": command})
		expect.Equal(t, "PATH of the interactive shell", result.Output, "/venv:/usr/bin:/bin.\n")
		expectNotContains(t, s.captureText(interactive), "magmux_")
		actual := s.waitForExitEvent(s.openPane(jsonObject{"cmd": command})).LastLine
		expect.Equal(t, "PATH of a command", actual, "/venv:/usr/bin:/bin.")
	})
}

func TestCrashedProgramsModesEndAtThePrompt(t *testing.T) {
	t.Parallel()
	const crash = `printf '\033[?1049h\033[?1000h\033[?1004h\033[>4;2m\033[?25lfull screen'; ` +
		`read -r line; kill -ABRT $$`
	runCases(t, map[string]string{"bash": "bash", "zsh": "zsh", "fish": "fish"}, func(t *testing.T, name string) {
		requireProgram(t, name)
		files := maps.Clone(startupFiles)
		files["crash"] = "ulimit -c 0; " + crash
		s := launchOptions{files: files, tty: &terminalOptions{}}.start(t, paneFlags(name)...)
		s.term.waitForText("ready>")
		s.term.pressKeys("sh crash\r")
		s.term.waitForText("full screen")
		s.term.pressKeys("\r")
		s.term.waitForText("sh crash")
		s.expectRun("echo next", "next\n", 0)
		waitUntil(t, "the cursor to show", func() (any, bool) {
			cursor := readEmulator(s.term, (*term.Terminal).Cursor)
			return cursor, cursor.Visible
		})
		const ctrlA = "\x01"
		s.term.pressKeys(encodeClick(3, 3) + "ho at the' 'start" + ctrlA + "ec\r")
		s.term.waitForText("at the start")
	})
}
