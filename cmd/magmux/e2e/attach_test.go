package e2e

import (
	"fmt"
	"os"
	"strings"
	"syscall"
	"testing"

	"magmux/sockapi"
	"magmux/sockapi/expect"
)

func TestSessionOutlivesItsTerminal(t *testing.T) {
	t.Parallel()
	d := newAttachFixture(t)
	first := d.startAttached("work")
	c := d.connect("work")
	capabilities := c.getCapabilities()
	expected := sockapi.SessionInfo{Dir: d.home, Kind: sockapi.BackgroundSession, Attached: true}
	expect.Equal(t, "the session info", capabilities.SessionInfo, expected)
	expect.Equal(t, "name and history", fmt.Sprint(capabilities.Name, " ", capabilities.Scrollback), "work 50000")
	actual := strings.Fields(d.runScript("magmux sessions").stdout)[6:]
	pid := fmt.Sprint(capabilities.PID)
	expect.Equal(t, "sessions", actual, []string{"work", pid, "background", "yes", d.home, "0"})
	first.term.pressKeys("kept=$((6*7)); echo set $kept\r")
	first.term.waitForText("set 42")

	first.term.pressKeys(prefixKey + "d")
	expect.Equal(t, "the outcome", first.waitForExit(), processResult{stderr: "magmux: detached from work\n"})
	first.term.checkRestored()
	d.expectOutput("magmux detach", "")
	expect.Equal(t, "a second detach", c.call("detach", nil), jsonObject{"detached": false})
	c.sendLine(0, "echo away $kept")

	options := launchOptions{tty: &terminalOptions{cols: 100, rows: 30}}
	second := d.launchOnTerminal(options, "attach", "work", "-e", "ignored")
	second.term.waitForText("set 42", "away 42")
	c.waitForSize(0, 100, 30)
	second.term.resize(60, 20)
	c.waitForSize(0, 60, 20)
	c.call("shutdown", nil)
	const notice = "magmux: work was already running, so the start-up flags were ignored\n"
	expect.Equal(t, "the outcome", second.waitForExit(), processResult{stderr: notice})
	expect.Equal(t, "files left", d.runScript("find . -type f -o -type s -o -type l | grep -v sessions/").stdout, "")
}

func TestDefaultSessionNameComesFromDirectory(t *testing.T) {
	t.Parallel()
	d := newAttachFixture(t)
	d.expectOutput("mkdir -p 'a/my api' 'b/my api'; ln -s 'a/my api' link", "")
	for _, dir := range []string{"a/my api", "b/my api"} {
		options := launchOptions{script: `cd '` + dir + `'; exec "$@"`}
		d.launchOnTerminal(options, "attach", "-e", "pwd; "+idleCommand).term.waitForText(dir)
		name := sockapi.DefaultName(d.path(dir), os.Geteuid())
		expectContains(t, name, "my-api-")
		expect.Equal(t, "its directory", d.connect(name).getCapabilities().Dir, d.path(dir))
	}
	d.launchOnTerminal(launchOptions{script: `cd link; exec "$@"`}, "attach").term.waitForText("a/my api")
}

func TestSecondAttachDetachesFirstTerminal(t *testing.T) {
	t.Parallel()
	d := newAttachFixture(t)
	first := d.startAttached("work")
	second := d.attach("work")
	expected := processResult{stderr: "magmux: detached from work: another terminal has attached\n"}
	expect.Equal(t, "the outcome", first.waitForExit(), expected)
	first.term.checkRestored()
	second.term.waitForText("this is work")
	second.term.pressKeys("echo $((6*7))\r")
	second.term.waitForText("42")
}

func TestConcurrentAttachesStartOneSession(t *testing.T) {
	t.Parallel()
	d := newAttachFixture(t)
	for _, round := range []string{"no socket", "a dead socket"} {
		var attachClients []*session
		for range 4 {
			attachClients = append(attachClients, d.attach("work", "-e", "echo $$ >>starts; "+idleCommand))
		}
		waitUntil(t, "all clients but one to be detached", func() (any, bool) {
			ended := 0
			for _, v := range attachClients {
				if v.hasExited() {
					ended++
					expectContains(t, v.stderr.String(), "another terminal has attached")
				}
			}
			return ended, ended == len(attachClients)-1
		})
		d.waitForPID("starts") // fails on two lines, which are not one number
		pid := d.connect("work").getCapabilities().PID
		expect.NoError(t, syscall.Kill(pid, syscall.SIGKILL))
		waitForProcessExit(t, pid)
		d.expectOutput("rm starts # after "+round, "")
	}
}

func TestAttachToHeadlessRun(t *testing.T) {
	t.Parallel()
	d := newAttachFixture(t)
	run := d.launch(`exec magmux --headless -w --results out.json -e 'echo waiting; read x; exit $x'`)
	d.connect(fmt.Sprint(run.pid()))
	attachClient := d.attach(fmt.Sprint(run.pid()))
	attachClient.term.waitForText("waiting")
	attachClient.term.pressKeys("7\r")
	out := attachClient.waitForExit()
	expect.Equal(t, "the status", out.status, 7)
	expectContains(t, d.readFile("out.json"), `"status": 7`)
	expect.Equal(t, "the run's own outcome", run.waitForExit(), out)
	attachClient.term.checkRestored()
}

func TestRunThatEndsDuringAttachKeepsItsStatus(t *testing.T) {
	t.Parallel()
	d := newAttachFixture(t)
	for range 20 { // the session ends before, during or after the handoff
		attachClient := d.attach("quick", "-w", "-e", "exit 3")
		out := attachClient.waitForExit()
		expect.Equal(t, out.stderr, out.status, 3)
		expectContains(t, out.stderr, "failed with status 3")
		attachClient.term.checkRestored()
	}
}

func TestAttachRestartsTerminatingSession(t *testing.T) {
	t.Parallel()
	d := newAttachFixture(t)
	d.expectOutput(`magmux start -s work -e "`+ignoreSignalsCommand+`"`, "work\n")
	c := d.connect("work")
	c.waitForText(0, "ignoring-signals")
	c.call("shutdown", nil)
	d.startAttached("work")
}

func TestAttachErrors(t *testing.T) {
	t.Parallel()
	d := newAttachFixture(t)
	expectRejected := func(status int, words string, args ...string) {
		t.Helper()
		attachClient := d.attach(args...)
		out := attachClient.waitForExit()
		expect.Equal(t, out.stderr, out.status, status)
		expectContains(t, out.stderr, words)
		expect.Equal(t, "the terminal's output", attachClient.term.getOutput(), "")
		attachClient.term.checkRestored()
	}
	d.expectFailure("magmux attach", 1, "needs a terminal", "ssh -t")
	expectRejected(2, "cannot name a session", "two words")
	expectRejected(2, "expected one session name", "a", "b")
	expectRejected(121, "no session is running", "4194305")
	expectRejected(1, `cannot read -g "nothing"`, "work", "-g", "nothing", "--record", "unused.cast")
	expect.Equal(t, "an empty recording exists", fileExists(d.path("unused.cast")), false)

	front := d.launchOnTerminal(launchOptions{}, "--id", "front", "-e", "echo in front; "+idleCommand)
	front.term.waitForText("in front")
	expectRejected(1, "it is a foreground session", "front")
	front.term.pressKeys(prefixKey + "d")
	front.term.waitForText("needs a background session")
	c := d.connect("front")
	expectContains(t, c.expectError("unsupported", "detach", nil), "needs a background session")
	expectContains(t, c.expectError("unsupported", "switch", jsonObject{"to": "work"}), "needs a background session")
	expected := sockapi.SessionInfo{Dir: d.home, Kind: sockapi.ForegroundSession, Attached: true}
	expect.Equal(t, "its kind", c.getCapabilities().SessionInfo, expected)

	attachClient := d.startAttached("work")
	attachClient.term.pressKeys("magmux attach work; echo status $?\r")
	attachClient.term.waitForText("one of its own panes", "status 1")
	c = d.connect("work")
	actual := c.expectError("unsupported", "attach", jsonObject{"handover": 99, "version": "9.0"})
	expectContains(t, actual, "magmux dev", "magmux 9.0")
	actual = c.expectError("unsupported", "attach", jsonObject{"handover": 1, "descriptors": 3})
	expectContains(t, actual, "forwarded socket")
	c.expectError("bad_request", "attach", jsonObject{"handover": 1})
	expectNotContains(t, " "+strings.Join(c.getCapabilities().Verbs, " "), " attach")
	expect.Equal(t, "still attached", c.getCapabilities().Attached, true)
}

func TestTerminalSwitchesBetweenSessions(t *testing.T) {
	t.Parallel()
	d := newAttachFixture(t)
	other := d.startDetached("other")
	other.openPane(jsonObject{"cmd": "echo second pane; " + idleCommand, "label": "second", "focus": false})
	options := launchOptions{tty: &terminalOptions{cols: 200}}
	attachClient := d.launchOnTerminal(options, "attach", "work", "-e", "echo this is work; "+idleCommand)
	attachClient.term.waitForText("this is work")
	work := d.connect("work")

	for message, args := range map[string]jsonObject{
		"no session is running": {"to": "nowhere"},
		"no pane 9":             {"to": "other", "focus": 9},
		"is not a directory":    {"to": "fresh", "dir": d.path("missing")},
	} {
		work.call("switch", args)
		attachClient.term.waitForText("this is work", message)
	}

	d.expectOutput("magmux switch -s work other --focus second", "")
	attachClient.term.waitForText("this is other", "second pane")
	expect.Equal(t, "focused", other.getPane(2).Focused, new(true))
	expect.Equal(t, "work is attached", work.getCapabilities().Attached, false)

	d.expectOutput("mkdir project", "")
	other.call("switch", jsonObject{"to": "fresh", "dir": d.path("project")})
	fresh := d.connect("fresh")
	fresh.waitForAttached(true)
	expected := sockapi.SessionInfo{Dir: d.path("project"), Kind: sockapi.BackgroundSession, Attached: true}
	expect.Equal(t, "the new session", fresh.getCapabilities().SessionInfo, expected)
}

func TestClientAttachesToNextSessionWhenItsSessionEnds(t *testing.T) {
	t.Parallel()
	d := newAttachFixture(t)
	d.expectOutput("magmux start -s a-script -e '"+idleCommand+"'", "a-script\n")
	taken := d.startAttached("b-taken")
	free := d.startDetached("c-free")
	scripted := d.attach("run", "-w", "-e", "read x; exit 3")
	d.connect("run").waitForAttached(true)
	scripted.term.pressKeys("\r")
	expect.Equal(t, "the status of a -w run", scripted.waitForExit().status, 3)

	attachClient := d.startAttached("work")
	attachClient.term.pressKeys(prefixKey + "q")
	attachClient.term.waitForText("y/n")
	attachClient.term.pressKeys("y")
	attachClient.term.waitForText("this is c-free", "work has ended")
	free.call("shutdown", nil)
	expect.Equal(t, "the outcome", attachClient.waitForExit(), processResult{})
	attachClient.term.checkRestored()
	expect.Equal(t, "the other client has ended", taken.hasExited(), false)
}

func TestPanesKeepOneSSHAuthSock(t *testing.T) {
	t.Parallel()
	d := newAttachFixture(t)
	options := launchOptions{env: []string{"SSH_AUTH_SOCK=" + d.listenAsAgent("first")}}
	d.launchOnTerminal(options, "attach", "work", "-e", "echo $SSH_AUTH_SOCK >link; echo up; "+idleCommand)
	link := d.waitForFile("link")
	d.waitForLink(link, "first")
	d.connect("work").waitForAttached(true)
	// An unset value and the link itself are both ignored.
	for _, agent := range []string{"=" + d.path("second"), "", "=" + link} {
		options.env = []string{"SSH_AUTH_SOCK" + agent}
		d.launchOnTerminal(options, "attach", "work").term.waitForText("up")
		d.waitForLink(link, "second")
	}
	d.expectOutput("magmux kill work", "")
	expect.Equal(t, "the link exists", fileExists(link), false)
}
