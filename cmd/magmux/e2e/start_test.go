package e2e

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"magmux/sockapi"
	"magmux/sockapi/expect"
)

func TestHelpNamesEveryFlag(t *testing.T) {
	t.Parallel()
	out := launchOptions{}.run(t, "--help")
	expect.Equal(t, "status", out.status, 0)
	expectContains(t, out.stdout,
		"-e,", "--label", "-g,", "-w,", "--headless", "--no-status", "--id", "--sock-dir", "--theme", "--version")
	expectContains(t, launchOptions{}.run(t, "--version").stdout, "magmux version ")
}

func TestStartupErrorPrintsOneLineAndLeavesTerminalUnchanged(t *testing.T) {
	t.Parallel()
	type testCase struct {
		args, env []string
		status    int
		message   string
	}
	files := map[string]string{"empty": "# nothing\n\n", "binary": "a\x00b\n"}
	runCases(t, map[string]testCase{
		"unknown flag":      {args: []string{"--nonsense"}, status: 2, message: "--nonsense"},
		"missing value":     {args: []string{"-e"}, status: 2, message: "-e"},
		"empty command":     {args: []string{"-e", " "}, status: 2, message: "empty"},
		"stray argument":    {args: []string{"vim"}, status: 2, message: `"vim"`},
		"unknown theme":     {args: []string{"--theme", "pink"}, status: 2, message: "pink"},
		"label of digits":   {args: []string{"-e", idleCommand, "--label", "12"}, status: 2, message: "digits"},
		"missing grid file": {args: []string{"-g", "absent"}, status: 1, message: "no such file"},
		"grid directory":    {args: []string{"-g", "."}, status: 1, message: "directory"},
		"empty grid file":   {args: []string{"-g", "empty"}, status: 1, message: "no commands"},
		"binary grid file":  {args: []string{"-g", "binary"}, status: 1, message: "NUL"},
		"missing shell": {
			args: paneFlags(idleCommand), env: []string{"SHELL=/no/such/shell"}, status: 1, message: "/no/such/shell",
		},
		"too many panes": {args: slices.Repeat(paneFlags(idleCommand), 13), status: 1, message: "13 panes"},
	}, func(t *testing.T, m testCase) {
		s := launchOptions{tty: &terminalOptions{}, env: m.env, files: files}.launch(t, m.args...)
		out := s.waitForExit()
		expect.Equal(t, "status", out.status, m.status)
		expectContains(t, out.stderr, "magmux: ", m.message)
		expect.Equal(t, "lines on stderr", strings.Count(out.stderr, "\n"), 1)
		expect.Equal(t, "bytes to the terminal", s.term.getOutput(), "")
		expect.Equal(t, "the socket exists", fileExists(s.sock), false)
		s.term.checkRestored()
	})
}

func TestDefaultSessionHasThreeShellsAndEndsWithLast(t *testing.T) {
	t.Parallel()
	s := startOnTerminal(t)
	s.term.waitForText("3 panes")
	s.term.pressKeys("echo $((6*7))\r")
	s.term.waitForText("42")
	for pane := range 3 {
		s.sendLine(pane, "exit")
		expect.Equal(t, "the pane that closed", s.waitForEvent("pane_closed").Pane, pane)
	}
	expect.Equal(t, "outcome", s.waitForExit(), processResult{})
	s.term.checkRestored()
}

func TestGridFileAcceptsBOMCRLFAndComments(t *testing.T) {
	t.Parallel()
	o := launchOptions{files: map[string]string{"grid": "\ufeffecho one\r\n\r\n  # a comment\r\necho two"}}
	s := o.start(t, "-e", "echo overridden", "--label", "dropped", "-g", "grid")
	all := s.listPanes()
	expect.Equal(t, "panes, with the panel", len(all), 3)
	actual := []string{all[0].Cmd, all[1].Cmd, all[0].Label}
	expect.Equal(t, "commands and label", actual, []string{"echo one", "echo two", ""})
}

func TestLabelBindsToTheCommandBeforeIt(t *testing.T) {
	t.Parallel()
	s := startHeadless(t, "--label", "early", "-e", idleCommand, "-e", idleCommand, "--label", "tests")
	expect.Equal(t, "labels", []string{s.getPane(0).Label, s.getPane(1).Label}, []string{"", "tests"})
	expectContains(t, s.terminate().stderr, "--label", "early")
}

func TestCommandsRunInALoginShell(t *testing.T) {
	t.Parallel()
	runCases(t, map[string][]string{"SHELL": nil, "no SHELL": {"SHELL"}}, func(t *testing.T, env []string) {
		options := launchOptions{env: env, files: map[string]string{".profile": "GREETING=hello\n"}}
		s := options.start(t, "-e", `cd / && echo "$GREETING $PWD" | tr a-z A-Z`)
		s.waitForText(0, "HELLO /")
	})
}

func TestPathEntriesDroppedByProfileAreRestored(t *testing.T) {
	t.Parallel()
	s := launchOptions{
		env:   []string{"PATH=~/it's mine:" + os.Getenv("PATH")},
		files: map[string]string{".profile": "PATH=/usr/bin:/bin\n", "it's mine/ls": "#!/bin/sh\necho my own ls\n"},
	}.start(t, "-e", "ls")
	s.waitForText(0, "my own ls")
}

func TestPaneEnvironmentDescribesMagmuxNotOuterTerminal(t *testing.T) {
	t.Parallel()
	o := launchOptions{
		env: []string{
			"TMUX=outer", "TERM_PROGRAM=outer", "KITTY_WINDOW_ID=1",
			"COLUMNS=100", "LINES=30", "COLORTERM", "OTHER=kept",
		},
	}
	uids := map[string]bool{}
	for range 2 {
		s := o.start(t, paneFlags("env >env; mv env env0", "env >other; mv other env1")...)
		for pane := range 2 {
			env := "\n" + s.waitForFile(fmt.Sprint("env", pane)) + "\n"
			expectContains(t, env, "\nTERM=xterm-256color\n", "\nCOLORTERM=truecolor\n", "\nOTHER=kept\n",
				"\nMAGMUX_SOCK="+s.sock+"\n", fmt.Sprint("\nMAGMUX_PANE=", pane, "\n"))
			expectNotContains(t, env, "\nTMUX=", "\nTERM_PROGRAM=", "\nKITTY_", "\nCOLUMNS=", "\nLINES=", "RESTORE")
			_, uid, _ := strings.Cut(env, "\nMAGMUX_PANE_UID=")
			uid, _, _ = strings.Cut(uid, "\n")
			uids[uid] = true
		}
	}
	expect.Equal(t, "different uids", len(uids), 4)
}

func TestInvalidVariableIsIgnoredWithWarning(t *testing.T) {
	t.Parallel()
	options := launchOptions{
		env: []string{
			"MAGMUX_SCROLLBACK=-1", "MAGMUX_SEL_BG=300", "MAGMUX_THEME=pink", "COLUMNS=wide", "TERM_THEME=pink",
		},
	}
	s := options.start(t, paneFlags(idleCommand)...)
	c := callAs[sockapi.CapabilitiesResult](s.client, "capabilities", nil)
	expect.Equal(t, "scrollback and columns", []int{c.Scrollback, c.Cols}, []int{1000, 80})
	stderr := s.terminate().stderr
	expectContains(t, stderr, "MAGMUX_SCROLLBACK", "MAGMUX_SEL_BG", "MAGMUX_THEME", "COLUMNS")
	expectNotContains(t, stderr, "TERM_THEME")
}
