package e2e

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"magmux/sockapi"
	"magmux/sockapi/expect"
)

// unknownStatus stands for an absent exitCode.
const unknownStatus = -1

// A shellCase is a shell whose startup files replace every prompt hook and draw a two-line prompt.
type shellCase struct {
	program, flags string
	reportsStatus  bool
}

var (
	shells = map[string]shellCase{
		"bash":               {"bash", "", true},
		"login bash":         {"bash", "-l", true},
		"zsh":                {"zsh", "", true},
		"fish":               {"fish", "", true},
		"dash":               {"dash", "", false},
		"bash without marks": {"bash", "--noprofile", false},
		"zsh without marks":  {"zsh", "-d", false},
	}
	startupFiles = map[string]string{
		".bash_profile": ". ~/.bashrc\n",
		".bashrc":       "PROMPT_COMMAND='seen=$?'\nPS1='top $seen\\nready> '\n",
		".zshrc": "precmd() { seen=$? }\nprecmd_functions=()\npreexec_functions=()\n" +
			"PS1=$'top\\nready> '\n",
		".config/fish/config.fish": "set fish_greeting\nfunction fish_prompt; echo top; echo -n 'ready> '; end\n",
		// Without this directory, fish starts a job to fill it, which outlives the test.
		".local/share/fish/generated_completions/none": "",
		".shrc": "PS1='top\nready> '\n",
	}
)

func (c shellCase) start(t *testing.T) *session {
	t.Helper()
	requireProgram(t, c.program)
	options := launchOptions{files: startupFiles, env: []string{"ENV=~/.shrc"}}
	return options.start(t, paneFlags(strings.TrimSpace(c.program+" "+c.flags))...)
}

func (c shellCase) getExpectedStatus(code int) int {
	if c.reportsStatus {
		return code
	}
	return unknownStatus
}

func getRunStatus(result sockapi.RunResult) int {
	if result.ExitCode == nil {
		return unknownStatus
	}
	return *result.ExitCode
}

func (c *client) runCommand(text string) sockapi.RunResult {
	c.t.Helper()
	return callAs[sockapi.RunResult](c, "run", jsonObject{"pane": 0, "text": text})
}

func (c *client) expectRun(text, output string, status int) {
	c.t.Helper()
	c.expectResult(c.sendRequest("run", jsonObject{"pane": 0, "text": text}), text, output, status)
}

func (c *client) expectResult(id int, text, output string, status int) {
	c.t.Helper()
	reply := c.waitForReply(id)
	if !reply.OK {
		c.t.Fatalf("run %.200q: %s\n%s", text, reply.line, c.captureText(0))
	}
	result := decodeJSON[sockapi.RunResult](c.t, reply.Result)
	actual := []any{result.Output, getRunStatus(result), result.Omitted}
	expect.Equal(c.t, fmt.Sprintf("run %.200q", text), actual, []any{output, status, 0})
}

func TestRunReturnsOutputAndStatus(t *testing.T) {
	t.Parallel()
	runCases(t, shells, func(t *testing.T, c shellCase) {
		s, long := c.start(t), strings.Repeat("word ", 500)+"end"
		s.expectRun("echo first", "first\n", c.getExpectedStatus(0))
		s.expectRun("sh -c 'echo a; echo; echo b; exit 7'", "a\n\nb\n", c.getExpectedStatus(7))
		s.expectRun("printf 'one\\nopen'", "one\nopen", c.getExpectedStatus(0))
		s.expectRun("cd /", "", c.getExpectedStatus(0))
		s.expectRun("sleep 0.3; sleep 0.3; echo late", "late\n", c.getExpectedStatus(0))
		s.expectRun("echo "+long, long+"\n", c.getExpectedStatus(0))
		s.expectRun("echo 1\n\necho 'two\nlines'\nfalse\n", "1\ntwo\nlines\n", c.getExpectedStatus(1))
		if c.program != "fish" { // fish's line editor drops tabs
			s.expectRun("echo 'a\tb' | tr '\\t' -", "a-b\n", c.getExpectedStatus(0))
		}
		s.expectRun("printf '\\033]133;D;9\\007'; echo forged", "forged\n", c.getExpectedStatus(0))
		s.expectRun("clear; echo clean", "clean\n", c.getExpectedStatus(0))
		if c.program == "dash" {
			s.expectRun("stty -echo", "", unknownStatus)
			s.expectRun("echo unechoed; stty echo", "unechoed\n", unknownStatus)
		}
		s.expectRun("yes row | head -3000", strings.Repeat("row\n", 3000), c.getExpectedStatus(0))
		whitespaceOutput := strings.Repeat("0", 120) + "\tOK\n \n\tend  "
		s.expectRun(`printf '%0120d\tOK\n \n\tend  ' 0`, whitespaceOutput, c.getExpectedStatus(0))
		s.expectRun(`printf 'before\n\033[H\033[2J\033[3Jafter\n'`, "before\nafter\n", c.getExpectedStatus(0))
		s.expectRun(`printf '\033[?1049h\033[Hleft\n'`, "left\n", c.getExpectedStatus(0))
		s.expectRun("yes alternate | head -100", strings.Repeat("alternate\n", 100), c.getExpectedStatus(0))
	})
}

func TestRunsAreSerialized(t *testing.T) {
	t.Parallel()
	runCases(t, shells, func(t *testing.T, c shellCase) {
		s := c.start(t)
		var ids []int
		for n := range 20 {
			ids = append(ids, s.sendRequest("run", jsonObject{"text": fmt.Sprintf("sh -c 'echo %d; exit %[1]d'", n)}))
		}
		for n, id := range ids {
			s.expectResult(id, "one of many", fmt.Sprintln(n), c.getExpectedStatus(n))
		}
		ledger := callAs[sockapi.LedgerResult](s.client, "ledger", nil)
		expect.Equal(t, "done and in flight", []int{ledger.Done, ledger.InFlight}, []int{20, 0})

		s.sendRequest("send", jsonObject{"text": "sh -c 'sleep 0.2; echo sent; exit 3'"})
		s.expectRun("echo mine", "mine\n", c.getExpectedStatus(0))
	})
}

func TestRunWaitsForCommandThatReadsInput(t *testing.T) {
	t.Parallel()
	runCases(t, shells, func(t *testing.T, c shellCase) {
		s := c.start(t)
		asking := s.sendRequest("run", jsonObject{"text": "echo as''king; read answer"})
		s.waitForText(0, "asking")
		actual := s.expectError("timeout", "run", jsonObject{"text": "echo never", "timeout_ms": 200})
		expectContains(t, actual, "not typed")
		s.call("cancel", jsonObject{"request": asking})
		expect.Equal(t, "the first run's end", s.waitForReply(asking).Code, "canceled")
		s.expectError("timeout", "run", jsonObject{"text": "echo never", "timeout_ms": 200})
		next := s.sendRequest("run", jsonObject{"text": "echo $answer"})
		s.sendLine(0, "yes")
		s.expectResult(next, "after read", "yes\n", c.getExpectedStatus(0))
	})
}

func TestRunWithIncompleteOrInvalidCommand(t *testing.T) {
	t.Parallel()
	runCases(t, shells, func(t *testing.T, c shellCase) {
		s := c.start(t)
		s.expectError("bad_request", "run", jsonObject{"text": " \n"})
		for _, text := range []string{"echo 'open", "true\necho \"open", "echo a |"} {
			expectContains(t, s.expectError("bad_request", "run", jsonObject{"text": text}), "text is incomplete")
			s.expectRun("echo fine", "fine\n", c.getExpectedStatus(0))
		}
		for range 2 {
			wrong := s.runCommand("echo )")
			hasErrorOnly := strings.Contains(wrong.Output, ")") && !strings.Contains(wrong.Output, "ready>")
			if getRunStatus(wrong) == 0 || !hasErrorOnly {
				t.Errorf("a syntax error returned %d, %q", getRunStatus(wrong), wrong.Output)
			}
		}
		s.expectRun("echo fine", "fine\n", c.getExpectedStatus(0))
		switch c.program {
		case "zsh":
			s.runCommand("setopt interactive_comments")
		case "bash":
			expect.Equal(t, "a failed history expansion", getRunStatus(s.runCommand("echo !nothing")), unknownStatus)
		}
		s.expectRun("false", "", c.getExpectedStatus(1))
		s.expectRun("# nothing", "", unknownStatus)
	})
}

func TestRunInNestedReplacedAndExitedShells(t *testing.T) {
	t.Parallel()
	runCases(t, shells, func(t *testing.T, c shellCase) {
		s := c.start(t)
		requireProgram(t, "dash")
		s.expectRun("dash", "", unknownStatus)
		s.expectRun("echo nested; false", "nested\n", unknownStatus)
		s.expectRun("exit 4", "", unknownStatus)
		s.expectRun("true", "", c.getExpectedStatus(0))
		s.expectRun("exec "+c.program, "", unknownStatus)
		s.expectRun("echo replaced", "replaced\n", unknownStatus)
		s.expectError("bad_request", "run", jsonObject{"text": "echo 'open"})

		s = c.start(t)
		expect.Equal(t, "the status of exit", getRunStatus(s.runCommand("exit 5")), c.getExpectedStatus(5))
		s.expectError("pane_dead", "run", jsonObject{"text": "true"})
	})
}

func TestRunInAnotherProgramEndsOnQuiet(t *testing.T) {
	t.Parallel()
	const repl = `while printf '? ' && read -r line; do echo "got $line"; done`
	s := launchOptions{files: map[string]string{"repl": repl}}.start(t, paneFlags("sh repl")...)
	s.expectRun("one", "got one\n", unknownStatus)

	s = shellCase{program: "bash"}.start(t)
	s.sendLine(0, "tr a-z A-Z")
	s.expectRun("loud", "LOUD\n", unknownStatus)
}

func TestShellIntegrationWorksForEveryStartMethod(t *testing.T) {
	t.Parallel()
	runCases(t, map[string]string{"bash": "bash", "zsh": "zsh", "fish": "fish"}, func(t *testing.T, name string) {
		options := launchOptions{
			files: startupFiles,
			env:   []string{"SHELL=" + requireProgram(t, name), "COLUMNS=200", "LINES=200"},
		}
		s := options.start(t)
		ids := []int{0}
		for _, request := range []jsonObject{
			{"cmd": name + " -i"},
			{"cmd": "exec bash -l"},
			{"argv": []string{name}},
			{"argv": []string{name, "-l", "-i"}},
		} {
			ids = append(ids, s.openPane(request))
		}
		for _, id := range ids {
			const command = "env | grep -i -e magmux_lent -e magmux_marks -e _magmux -e ^ZDOTDIR -e ^ENV="
			result := callAs[sockapi.RunResult](s.client, "run", jsonObject{"pane": id, "text": command})
			expect.Equal(t, fmt.Sprint("pane ", id), []any{result.Output, getRunStatus(result)}, []any{"", 1})
			expectContains(t, s.captureText(id), "top")
		}
		s.terminate()
		left, _ := filepath.Glob(s.path("magmux-*"))
		expect.Equal(t, "files left", left, nil)
	})
}

func TestShellIntegrationKeepsBashState(t *testing.T) {
	t.Parallel()
	requireProgram(t, "bash")
	const state = `echo $BASHOPTS $SHELLOPTS; ls /dev/fd | grep -x 77; ` +
		`echo "$0 $- $HISTFILE $MAILCHECK $ENV $SHLVL $order"`
	runCases(t, map[string]string{"plain": "-i", "login": "-l"}, func(t *testing.T, flag string) {
		files := map[string]string{".bashrc": "order+=rc\n", ".profile": "order+=profile\n"}
		o := launchOptions{files: files, env: []string{"ENV=/none"}}
		s, plain := o.start(t, paneFlags("bash "+flag)...), o.start(t, paneFlags("command bash "+flag)...)
		s.expectRun(state, strings.ReplaceAll(plain.runCommand(state).Output, plain.home, s.home), 0)
	})
}

func TestShellIntegrationSurvivesHookChanges(t *testing.T) {
	t.Parallel()
	runCases(t, map[string]struct{ shell, change, rc string }{
		"bash":          {"bash", ". ~/.bashrc", startupFiles[".bashrc"]},
		"bash prepends": {"bash", `PROMPT_COMMAND="true; ${PROMPT_COMMAND}"`, ""},
		"bash exports":  {"bash", "set -eu; set +e", "export PROMPT_COMMAND='seen=$?' PS0= PS2=more\n"},
		"zsh":           {"zsh", ". ~/.zshrc", startupFiles[".zshrc"]},
	}, func(t *testing.T, c struct{ shell, change, rc string }) {
		requireProgram(t, c.shell)
		s := launchOptions{files: map[string]string{"." + c.shell + "rc": c.rc}}.start(t, paneFlags(c.shell)...)
		s.expectRun(c.change+"; (exit 3)", "", 3)
		s.expectRun("(exit 4)", "", 4)
		if c.rc != "" {
			s.expectRun("echo $? $seen", "4 4\n", 0)
		}
		s.expectRun(c.shell+" --no"+map[string]string{"bash": "rc", "zsh": "-rcs"}[c.shell], "", unknownStatus)
		s.expectRun("echo child; (exit 5)", "child\n", unknownStatus)
	})
}
