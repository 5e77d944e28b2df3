package e2e

import (
	"fmt"
	"strings"
	"testing"

	"magmux/sockapi"
	"magmux/sockapi/expect"
)

func TestMovedPaneKeepsItsScreensAndModes(t *testing.T) {
	t.Parallel()
	a := startHeadless(t, "--id", "a", "-e", fakeProgramCommand, "--label", "pager", "-e", idleCommand)
	b, p := a.startIdlePeer("b"), a.openFakeProgram(0)
	a.call("set", jsonObject{"pane": 0, "key": "k", "value": "v"})
	p.writeAndSync("under\r\n\x1b]2;title\a\x1b[?1049h\x1b[?1h\x1b[Hover")
	waiting := a.sendRequest("wait", jsonObject{"pane": 0, "until": "exit"})
	a.listPanes()
	p.write("\x1b[3")
	id := b.fetchPane("take", "a:pager")
	p.writeAndSync("1mred")

	expectContains(t, a.waitForReply(waiting).Error, "has moved to session b")
	expectContains(t, a.expectError("no_such_pane", "capture", jsonObject{"pane": 0}), "has moved to session b")
	state := b.getPane(id)
	actual := []any{state.Label, state.Title, *state.AltMode, state.MovedFrom}
	expect.Equal(t, "its state", actual, []any{"pager", "title", true, a.sock})
	expected := map[string]string{"k": "v"}
	expect.Equal(t, "its notes", callAs[sockapi.GetResult](b.client, "get", jsonObject{"pane": id}).Notes, expected)
	expect.Equal(t, "its screen", b.captureText(id), "overred")
	b.call("send", jsonObject{"pane": id, "keys": []string{"up"}})
	p.expectInput("\x1bOA")
	p.writeAndSync("\x1b[?1049l")
	expect.Equal(t, "the screen under it", b.captureText(id), "under")
}

func TestFloodLosesNothingOverManyMoves(t *testing.T) {
	t.Parallel()
	const lines = 30_000
	flood := fmt.Sprintf(`i=0; while [ $i -lt %d ]; do i=$((i+1)); echo line $i; `+
		`[ $((i%%1000)) = 0 ] && read go; done; echo end; read go; exit 5`, lines)
	o := launchOptions{env: []string{"MAGMUX_SCROLLBACK=50000"}}
	a := o.start(t, append(paneFlags("stty -echo; "+flood, idleCommand), "--id", "a")...)
	sessions := []*session{a, a.startPeer(o, "b", paneFlags(idleCommand)...)}
	names := []string{"a", "b"}
	before := []resourceUsage{a.getResourceUsage(), sessions[1].getResourceUsage()}
	id := 0
	a.waitForText(0, "1000")
	for i := range lines / 1000 {
		sessions[i%2].sendLine(id, "")
		id = sessions[(i+1)%2].fetchPane("take", fmt.Sprint(names[i%2], ":", id))
	}
	a.waitForText(id, "end")
	actual := strings.Split(callAs[sockapi.ReadResult](a.client, "read", jsonObject{"pane": id}).Text, "\n")
	for i, expected := range strings.Split(formatNumberedLines(1, lines, "\n")+"\nend", "\n") {
		if actual[i] != expected {
			t.Fatalf("%s is %q", expected, actual[i])
		}
	}
	a.sendLine(id, "")
	expect.Equal(t, "its status", a.waitForDead(id).ExitCode, 5)
	for i, s := range sessions {
		s.waitForNoLeak(before[i])
	}
}

func TestStatusIsRelayedPastASessionThatHasEnded(t *testing.T) {
	t.Parallel()
	a := startHeadless(t, append(paneFlags(fakeProgramCommand, idleCommand), "--id", "a")...)
	b, c, p := a.startIdlePeer("b"), a.startIdlePeer("c"), a.openFakeProgram(0)
	id := c.fetchPane("take", fmt.Sprint("b:", b.fetchPane("take", "a:0")))
	b.terminate()
	p.writeAndSync("alive")
	p.exit(3)
	expect.Equal(t, "the exit event", c.waitForExitEvent(id).ExitCode, 3)
}

func TestUnknownStatusFailsARun(t *testing.T) {
	t.Parallel()
	a := startHeadless(t, append(paneFlags(fakeProgramCommand, idleCommand), "--id", "a")...)
	b, p := a.startPeer(launchOptions{}, "b", "-w", "-e", "read go"), a.openFakeProgram(0)
	id := b.fetchPane("take", "a:0")
	a.terminate()
	p.writeAndSync("alive")
	b.sendLine(0, "")
	p.exit(0)
	result := b.readResults().Panes[id]
	expect.Equal(t, "its result", []any{result.State, result.ExitCode}, []any{sockapi.Failed, -1})
	ended := b.waitForExit()
	expect.Equal(t, "the run's status", ended.status, 1)
	expectContains(t, ended.stderr, "failed with status -1")
}

func TestDestinationTerminatesMovedPane(t *testing.T) {
	t.Parallel()
	a := startHeadless(t, append(paneFlags(ignoreSignalsCommand, idleCommand), "--id", "a")...)
	b := a.startIdlePeer("b")
	a.waitForText(0, "ignoring-signals")
	pid := b.getPane(b.fetchPane("take", "a:0")).PID
	b.terminate()
	waitForProcessExit(t, pid)
}

func TestTakeAndMirrorErrors(t *testing.T) {
	t.Parallel()
	a := startHeadless(t, append(paneFlags(idleCommand, "true"), "--id", "a")...)
	b, c := a.startIdlePeer("b"), a.startIdlePeer("c")
	a.startPeer(launchOptions{}, "run", append(paneFlags(idleCommand, idleCommand), "-w")...)
	a.waitForDead(1)
	mirror := fmt.Sprint("b:", b.fetchPane("mirror", "a:0"))
	for _, testCase := range []struct{ verb, source, code, message string }{
		{"take", "b:api", "no_such_pane", "no pane labelled"},
		{"take", "a:1", "pane_dead", "has exited"},
		{"take", "a:2", "pane_is_control", "control panel"},
		{"take", "run:0", "unsupported", "-w"},
		{"take", mirror, "unsupported", "send the request to session a"},
		{"mirror", mirror, "unsupported", "send the request to session a"},
		{"mirror", "c:0", "bad_request", "in this session already"},
		{"mirror", "nobody:0", "no_such_pane", "not running"},
		{"mirror", "../a:0", "bad_request", "source"},
		{"mirror", "a", "bad_request", "SESSION:PANE"},
	} {
		actual := c.expectError(testCase.code, testCase.verb, jsonObject{"source": testCase.source})
		expectContains(t, actual, testCase.message)
	}
	expectContains(t, b.expectError("unsupported", "take", jsonObject{"source": "c:0"}), "last pane")
	errorText := b.expectError("bad_request", "mirror", jsonObject{"source": "a:0"})
	expectContains(t, errorText, "a mirror in this session already")
	expect.Equal(t, "panes", len(c.listPanes()), 2)
}

func TestAgentIsMovedInTheMiddleOfATurn(t *testing.T) {
	t.Parallel()
	a := launchOptions{files: fakeClaudeFiles}.start(t, append(paneFlags("./claude", idleCommand), "--id", "a")...)
	b, agent := a.startIdlePeer("b"), a.openFakeAgent(0)
	waitUntil(t, "its process to be recognised", func() (any, bool) {
		reply := a.tryCall("transcript", jsonObject{"pane": 0})
		return reply.Error, reply.OK
	})
	for turn, prompt := range []string{"one", "two"} {
		sent := a.sendRequest("send", jsonObject{"pane": 0, "text": prompt})
		agent.acceptPrompt(prompt)
		a.waitForReply(sent)
		if turn == 0 {
			agent.finishTurn("first")
			a.waitForTurn(0, 1)
		}
	}
	id := b.fetchPane("take", "a:0")
	state := b.getPane(id)
	actual := []any{state.Controller, state.Agent, state.Turn}
	expect.Equal(t, "the state after the move", actual, []any{"claude", "working", 2})
	agent.finishTurn("second")
	expect.Equal(t, "its answer", b.waitForTurn(id, 2).Response, "second")
	b.sendRequest("send", jsonObject{"pane": id, "text": "three"})
	agent.acceptPrompt("three")
	agent.finishTurn("third")
	expect.Equal(t, "the next response", b.waitForTurn(id, 3).Response, "third")
}

func TestProgramsInMovedPaneUseNewSession(t *testing.T) {
	t.Parallel()
	a := startHeadless(t, append(paneFlags(shellCommand, idleCommand), "--id", "a")...)
	b, c := a.startIdlePeer("b"), a.startIdlePeer("c")
	id := b.fetchPane("take", "a:0")
	a.fetchPane("mirror", fmt.Sprint("b:", id))
	runCommand := func(command, mark string) {
		t.Helper()
		b.sendLine(id, strings.ReplaceAll(command, "magmux ", binaryPath+" ")+"; echo "+mark+"$?")
		b.waitForText(id, mark+"0")
	}
	getNotes := func(s *session) map[string]string { return callAs[sockapi.GetResult](s.client, "get", nil).Notes }
	runCommand("magmux set followed yes", "set")
	runCommand("MAGMUX_SOCK="+c.sock+" magmux set named yes", "named")
	expected := []map[string]string{{}, {"followed": "yes"}, {"named": "yes"}}
	expect.Equal(t, "notes", []map[string]string{getNotes(a), getNotes(b), getNotes(c)}, expected)

	a.terminate()
	a = a.startIdlePeer("a") // its pane 0 is a different pane
	runCommand(`magmux rename "$MAGMUX_PANE_UID" me`, "renamed")
	runCommand(`magmux hook '{"hook_event_name":"UserPromptSubmit","prompt":"hi"}' 2>&1 | wc -c | grep -qx 0`, "hooked")
	actual := []string{a.getPane(0).Label, b.getPane(0).Label, b.getPane(id).Label}
	expect.Equal(t, "labels", actual, []string{"", "", "me"})
}

func TestMCPFollowsItsPane(t *testing.T) {
	t.Parallel()
	runCases(t, map[string]string{
		"by its environment": "",
		"without one":        `env -i MAGMUX_SOCK_DIR="$HOME"`,
	}, func(t *testing.T, wrapper string) {
		a := startHeadless(t, append(paneFlags(formatMCPPipeCommand(wrapper), idleCommand), "--id", "a")...)
		b, m := a.startPeer(launchOptions{}, "b", "-e", shellCommand), a.connectPaneMCP()
		m.expectToolError("own_pane", "send_keys", jsonObject{"pane": 0, "text": "x"})
		id := b.fetchPane("take", "a:0")
		a.fetchPane("mirror", fmt.Sprint("b:", id))
		m.expectToolError("no_such_pane", "send_keys", jsonObject{"pane": 0, "text": "stale"})
		m.expectToolError("own_pane", "send_keys", jsonObject{"pane": id, "text": "x"})
		m.callTool("send_keys", jsonObject{"pane": 0, "text": "echo $((6*7))"})
		expectNotContains(t, b.waitForText(0, "42"), "stale")
	})
}

func TestMovedPaneKeepsWorkingSSHAuthSock(t *testing.T) {
	t.Parallel()
	d := newAttachFixture(t)
	attach := func(name, agent string, flags ...string) {
		t.Helper()
		options := launchOptions{env: []string{"SSH_AUTH_SOCK=" + d.listenAsAgent(agent)}}
		d.launchOnTerminal(options, append([]string{"attach", name}, flags...)...).term.waitForText("up")
	}
	attach("a", "first", paneFlags("echo $SSH_AUTH_SOCK >link; echo up; "+idleCommand, idleCommand)...)
	link := d.waitForFile("link")
	attach("b", "second", paneFlags("echo up; "+idleCommand)...)
	attach("c", "third", paneFlags("echo up; "+idleCommand)...)
	id := d.connect("b").fetchPane("take", "a:0")
	d.waitForLink(link, "second")
	d.expectOutput("magmux kill a", "")
	d.waitForLink(link, "second")
	d.connect("c").fetchPane("take", fmt.Sprint("b:", id))
	d.waitForLink(link, "third")
	attach("c", "fourth")
	d.waitForLink(link, "fourth")
}
