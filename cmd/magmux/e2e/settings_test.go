package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"magmux/sockapi"
	"magmux/sockapi/expect"
)

const configFile = ".config/magmux/config.json"

func newConfigOptions(config string, env ...string) launchOptions {
	return launchOptions{files: map[string]string{configFile: config}, env: env}
}

// startWithConfig uses a terminal wide enough for complete messages.
func startWithConfig(t *testing.T, config string, args ...string) *session {
	t.Helper()
	o := newConfigOptions(config)
	o.tty = &terminalOptions{cols: 160, rows: 24}
	return o.start(t, args...)
}

func (s *session) getLayoutName() string {
	s.t.Helper()
	return callAs[sockapi.LayoutResult](s.client, "layout", nil).Layout
}

func TestSettingPrecedence(t *testing.T) {
	t.Parallel()
	type sources struct {
		env, flags []string
		expected   string
	}
	runCases(t, map[string]sources{
		"the file":        {nil, nil, "tall"},
		"XDG_CONFIG_HOME": {[]string{"XDG_CONFIG_HOME=~/xdg"}, nil, "rows"},
		"MAGMUX_CONFIG":   {[]string{"XDG_CONFIG_HOME=~/xdg", "MAGMUX_CONFIG=mine.json"}, nil, "stack"},
		"no file":         {[]string{"MAGMUX_CONFIG=/dev/null"}, nil, "split"},
		"the variable":    {[]string{"MAGMUX_LAYOUT=Wide"}, nil, "wide"},
		"the flag":        {[]string{"MAGMUX_LAYOUT=wide"}, []string{"--layout", "g"}, "grid"},
	}, func(t *testing.T, c sources) {
		o := newConfigOptions(`{"layout": "tall"}`, c.env...)
		o.files["xdg/magmux/config.json"] = `{"layout": "rows"}`
		o.files["mine.json"] = `{"layout": "stack"}`
		s := o.start(t, append(paneFlags(idleCommand, idleCommand), c.flags...)...)
		expect.Equal(t, "layout", s.getLayoutName(), c.expected)
		expectNotContains(t, s.terminate().stderr, "json", "ignoring")
	})
}

func TestUnknownLayoutFlagStartsNothing(t *testing.T) {
	t.Parallel()
	actual := launchOptions{}.run(t, "--layout", "round", "-w", "-e", "true")
	expect.Equal(t, "status", actual.status, 2)
	expectContains(t, actual.stderr, `no layout is called "round"`)
}

func TestFilesScrollbackBoundsHistory(t *testing.T) {
	t.Parallel()
	s := newConfigOptions(`{"scrollback": 7}`).start(t, paneFlags(fakeProgramCommand)...)
	s.openFakeProgram(0).writeAndSync(formatNumberedLines(1, 100, "\r\n"))
	expect.Equal(t, "history", s.capture(jsonObject{"pane": 0}).Scrollback, 7)
}

func TestInvalidConfigEntryIsReportedAndRestApplies(t *testing.T) {
	t.Parallel()
	s := startWithConfig(t, "{\"layuot\": \"tall\",\n\"prefix\": \"C-b\",\n"+
		`"keys": {"prefix": {"Space": ":layout rows", "y": "set_layout:round"}}}`, paneFlags(fakeProgramCommand)...)
	const first = `config.json: line 1: skipped "layuot": unknown name; did you mean "layout"?`
	s.term.waitForText(first)
	p := s.openFakeProgram(0)
	s.term.pressKeys("\x02 " + prefixKey)
	p.expectInput(prefixKey)
	expect.Equal(t, "layout", s.getLayoutName(), "rows")
	expectContains(t, s.terminate().stderr, s.path(".config/magmux/"+first), `line 3: skipped "keys.prefix.y"`)
}

func TestReload(t *testing.T) {
	t.Parallel()
	s := startWithConfig(t, `{}`, "--layout", "wide", "-e", idleCommand, "-e", idleCommand)
	reload := func(prefix, config string) {
		expect.NoError(t, os.WriteFile(s.path(configFile), []byte(config), 0o600))
		s.term.pressKeys(prefix + ":reload\r")
	}
	reload(prefixKey, `{"prefix": "C-b", "layout": "tall", "master_ratio": 70}`)
	waitUntil(t, "the new ratio", func() (any, bool) {
		actual := callAs[sockapi.LayoutResult](s.client, "layout", nil)
		return actual, actual.Ratio == 0.7
	})
	expect.Equal(t, "layout", s.getLayoutName(), "wide")

	reload("\x02", `{"prefix": "C-a" "layout": "tall"}`)
	s.term.waitForText("config.json: not used: line 1, column 18")
	s.term.pressKeys("\x02\t")
	s.waitForFocus(1)
}

func TestHooksRunForEachEvent(t *testing.T) {
	t.Parallel()
	o := newConfigOptions(`{"hooks": {
		"bell": "cat >bell", "blocked": "cat >blocked", "turn": "cat >turn",
		"exit": "cat >exit; echo $MAGMUX_SOCK >sock"
	}}`)
	o.files["claude"] = fakeClaudeFiles["claude"]
	s := o.start(t, "-e", "./claude", "--label", "$(touch bad)")
	waitForHook := func(event string) sockapi.PaneState {
		actual := decodeJSON[struct {
			Event string
			sockapi.PaneState
		}](t, []byte(s.waitForFile(event)))
		expect.Equal(t, "event", actual.Event, event)
		expect.Equal(t, "label", actual.Label, "$(touch bad)")
		return actual.PaneState
	}
	a := s.openFakeAgent(0)
	a.writeAndSync("\a")
	waitForHook("bell")
	s.sendRequest("send", jsonObject{"pane": 0, "text": "go"})
	a.acceptPrompt("go")
	a.reportState("blocked")
	expect.Equal(t, "agent", waitForHook("blocked").Agent, "blocked")
	a.reportState("working")
	a.finishTurn("it's `done`")
	expect.Equal(t, "response", waitForHook("turn").Response, "it's `done`")
	a.exit(3)
	expect.Equal(t, "status", waitForHook("exit").ExitCode, 3)
	expect.Equal(t, "socket", s.waitForFile("sock"), s.sock)
	expect.Equal(t, "the label was run", fileExists(s.path("bad")), false)
}

func TestLastPanesHookRunsAsTheSessionEnds(t *testing.T) {
	t.Parallel()
	const config = `{"hooks": {"exit": "cat >>exits; echo some error >&2; exit 9"}}`
	s := newConfigOptions(config).launch(t, "-w", "-e", "true", "-e", "true")
	actual := s.waitForExit()
	expect.Equal(t, "status", actual.status, 0)
	expectContains(t, actual.stderr, "the exit hook failed: some error (exit status 9)")
	expect.Equal(t, "hooks run", strings.Count(s.waitForFile("exits"), `"event":"exit"`), 2)
}

func TestHookCannotReachTheTerminalAndItsFailureShows(t *testing.T) {
	t.Parallel()
	const config = `{"hooks": {"bell": "echo LEAK; echo LEAK >/dev/tty; echo some error >&2; false"}}`
	s := startWithConfig(t, config, paneFlags(fakeProgramCommand)...)
	s.openFakeProgram(0).writeAndSync("\a")
	s.term.waitForText("the bell hook failed: some error (exit status 1)")
	expectNotContains(t, s.term.getOutput(), "LEAK")
}

func TestCaptureSavesHistoryAndReplacesNothing(t *testing.T) {
	t.Parallel()
	s := startWithConfig(t, "", paneFlags(fakeProgramCommand)...)
	p := s.openFakeProgram(0)
	p.writeAndSync("\x1b[31m" + formatNumberedLines(1, 100, "  \r\n"))
	expected := formatNumberedLines(1, 100, "\n")

	s.term.pressKeys(prefixKey + ":capture\r")
	s.term.waitForText("captured to ~/.local/state/magmux/captures/")
	saved, err := filepath.Glob(s.path(".local/state/magmux/captures/*.txt"))
	expect.NoError(t, err)
	expect.Equal(t, "captures", len(saved), 1)
	expect.Equal(t, "text", s.waitForFile(strings.TrimPrefix(saved[0], s.home)), expected)

	s.term.pressKeys(prefixKey + ":capture notes/My run.txt\r")
	s.term.waitForText("captured to ~/notes/My run.txt")
	p.writeAndSync("\r\nmore")
	s.term.pressKeys(prefixKey + ":capture ~/notes/My run.txt\r")
	s.term.waitForText("not captured: there is already a file")
	expect.Equal(t, "text", s.waitForFile("notes/My run.txt"), expected)
}
