package e2e

import (
	"fmt"
	"strings"
	"testing"

	"magmux/panes/grid"
	"magmux/sockapi"
	"magmux/sockapi/expect"
)

// startProgram runs a real program in a single pane, with a file named "lines" as its input.
func startProgram(t *testing.T, program, args string) *session {
	t.Helper()
	o := launchOptions{tty: &terminalOptions{}, files: map[string]string{
		"lines":  formatNumberedLines(1, 200, "\n") + "\n",
		".zshrc": "PS1='ready> '\n", ".bashrc": "PS1='ready> '\n",
	}}
	return o.start(t, "-e", "echo before; "+requireProgram(t, program)+" "+args)
}

// waitForSameScreen waits until the terminal shows exactly what the pane holds.
func (s *session) waitForSameScreen() {
	s.t.Helper()
	s.term.waitForScreen("the pane's own screen", func(screen string) bool { return screen == s.captureText(0) })
}

func TestVimEditsResizesAndRestoresScreen(t *testing.T) {
	t.Parallel()
	s := startProgram(t, "vim", "-u NONE -N -n -i NONE --cmd 'set encoding=utf-8 ruler' lines")
	s.term.waitForText("line 23", "1,1")
	s.term.pressKeys("\x16\x1b[Bd") // a block of two rows
	s.term.waitForText("ine 1\nine 2\nline 3")
	s.term.pressKeys("i")
	s.term.waitForText("INSERT")
	s.term.paste("語\tpasted")
	s.term.pressKeys("\x1b[27u")
	s.term.waitForTextAbsent("INSERT")
	s.term.resize(100, 40)
	s.term.waitForText("line 39")
	s.waitForSameScreen()
	s.term.pressKeys(":wq\r")
	expect.Equal(t, "status", s.waitForExitEvent(0).ExitCode, 0)
	expectContains(t, s.waitForFile("lines"), "語\tpastedine 1\nine 2\nline 3\n")
	expect.Equal(t, "the remaining text", s.capture(jsonObject{"history": 100}).Text, "before")
}

func TestLessPagesAndItsSearchHighlightShows(t *testing.T) {
	t.Parallel()
	s := startProgram(t, "less", "lines")
	s.term.waitForText("line 23")
	s.term.pressKeys(encodeMouseDown(wheelDown, 5, 5))
	s.term.waitForText("line 26")
	s.term.pressKeys("\x1b[F")
	s.term.waitForText("line 200")
	s.term.pressKeys("\x1b[H/line 150\r")
	s.term.waitForText("line 150\n", "line 172")
	s.term.waitForStyle(0, 0, func(s grid.Style) bool { return s.Attrs&grid.Reverse != 0 })
	s.term.pressKeys("q")
	s.waitForExitEvent(0)
	expect.Equal(t, "the remaining text", s.captureText(0), "before")
}

func TestHtopHandlesFunctionKeysAndMouse(t *testing.T) {
	t.Parallel()
	s := startProgram(t, "htop", "--readonly -p $$")
	s.term.waitForText("PID", "F10Quit")
	s.term.pressKeys("\x1bOQ")
	s.term.waitForText("Display options")
	s.term.pressKeys("\x1b[21~")
	rows := strings.Split(s.term.waitForText("F10Quit"), "\n")
	s.term.pressKeys(encodeClick(strings.Index(rows[23], "Quit"), 23))
	expect.Equal(t, "status", s.waitForExitEvent(0).ExitCode, 0)
}

func TestNanoEditsAndSaves(t *testing.T) {
	t.Parallel()
	s := startProgram(t, "nano", "lines")
	s.term.waitForText("line 1\n", "Exit")
	s.term.pressKeys("\x1b[B\x1b[F, edited")
	s.term.waitForText("line 2, edited")
	s.waitForSameScreen()
	s.term.pressKeys("\x13\x18")
	s.waitForExitEvent(0)
	expectContains(t, s.waitForFile("lines"), "line 1\nline 2, edited\nline 3\n")
}

func TestFzfFindsInline(t *testing.T) {
	t.Parallel()
	s := startProgram(t, "fzf", "--height 10 <lines >choice")
	s.term.waitForText("before", "200/200")
	s.term.pressKeys("177")
	s.term.waitForText(" 1/200")
	s.term.pressKeys("\r")
	expect.Equal(t, "the choice", s.waitForFile("choice"), "line 177")
}

func TestNestedTmuxSplitsAndReceivesItsPrefix(t *testing.T) {
	t.Parallel()
	// exit-unattached keeps the server from outliving a failed test. By default tmux treats keys that arrive within a
	// millisecond as a paste, and ignores their bindings.
	s := startProgram(t, "tmux", `-S tmux.sock -f /dev/null new 'echo inner; cat' \; `+
		`set -s exit-unattached on \; set -g assume-paste-time 0`)
	s.term.waitForText("inner", "[0]")
	s.term.pressKeys("\x02%")
	s.term.waitForText("inner" + strings.Repeat(" ", 35) + "│")
	s.term.pressKeys("echo $((6*7))\r")
	s.term.waitForText("42")
	s.waitForSameScreen()
	s.term.pressKeys("\x02d")
	s.term.waitForText("detached")
}

func TestShellsEditLinesAndRunJobs(t *testing.T) {
	t.Parallel()
	const fishPrompt = `--no-config -C 'function fish_prompt; echo -n "ready> "; end'`
	runCases(t, map[string][2]string{
		"bash": {"bash", ""},
		"zsh":  {"zsh", "-d"},
		"fish": {"fish", fishPrompt},
	}, func(t *testing.T, sh [2]string) {
		s := startProgram(t, sh[0], sh[1])
		waitForPrompt := func(after string) { s.term.waitForText(fmt.Sprintf("\n%s\nready>", after)) }
		s.term.waitForText("ready>")
		s.term.pressKeys("echo 語ac\x1b[Db\r")
		waitForPrompt("語abc")
		s.sendLine(0, "echo sent")
		waitForPrompt("sent")
		s.term.paste("echo pasted")
		s.term.pressKeys("\r")
		waitForPrompt("pasted")
		s.term.pressKeys("sleep 600\r")
		s.waitForPane(0, "in sleep", func(p sockapi.PaneState) bool { return p.Command == "sleep" })
		s.term.pressKeys("\x03")
		s.waitForPane(0, "in the shell", func(p sockapi.PaneState) bool { return p.Command == sh[0] })
		s.waitForSameScreen()
		s.term.pressKeys("exit 5\r")
		expect.Equal(t, "status", s.waitForExitEvent(0).ExitCode, 5)
	})
}

func TestOtherLoginShellsRunCommands(t *testing.T) {
	t.Parallel()
	runCases(t, map[string]string{"bash": "bash", "zsh": "zsh", "fish": "fish"}, func(t *testing.T, name string) {
		o := launchOptions{env: []string{"SHELL=" + requireProgram(t, name)}}
		expect.Equal(t, "status", o.run(t, "-w", "-e", "echo 'a b' | grep -q 'a b' && exit 6").status, 6)
	})
}

func TestSocatIsAClient(t *testing.T) {
	t.Parallel()
	socat := requireProgram(t, "socat")
	const request = `{"type":"capabilities","id":"mine"}`
	s := startHeadless(t, "-e", `echo '`+request+`' | `+socat+` -t 600 - "UNIX-CONNECT:$MAGMUX_SOCK"`)
	waitUntil(t, "the reply", func() (any, bool) {
		text := s.capture(jsonObject{"join": true}).Text
		return text, strings.Contains(text, `"id":"mine","ok":true`)
	})
}
