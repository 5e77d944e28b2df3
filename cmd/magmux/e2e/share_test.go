package e2e

import (
	"fmt"
	"strings"
	"syscall"
	"testing"

	"magmux/sockapi"
	"magmux/sockapi/expect"
)

// waitForMirrorSync returns once a mirror shows the same text as its source pane.
func waitForMirrorSync(source *session, pane int, mirrorClient *client, mirror int) {
	source.t.Helper()
	waitUntil(source.t, "the mirror to catch up", func() (any, bool) {
		sourceCapture := source.capture(jsonObject{"pane": pane, "ansi": true})
		mirrorCapture := mirrorClient.capture(jsonObject{"pane": mirror, "ansi": true})
		return []string{sourceCapture.Text, mirrorCapture.Text}, sourceCapture.Text == mirrorCapture.Text
	})
}

func TestMirrorShowsThePaneAtTheSmallestSize(t *testing.T) {
	t.Parallel()
	a := startHeadless(t, "--id", "a", "-e", fakeProgramCommand)
	b, p := a.startIdlePeer("b"), a.openFakeProgram(0)
	p.writeAndSync("\x1b[31m" + formatNumberedLines(1, 500, " "))
	id := b.fetchPane("mirror", "a:0")
	state := b.getPane(id)
	actual := []any{state.Origin, state.PID, state.UID == a.getPane(0).UID}
	expect.Equal(t, "origin and pid", actual, []any{"a:0", 0, false})
	p.writeAndSync(" more") // if the mirror also replied, the next writeAndSync would read a second reply
	waitForMirrorSync(a, 0, b.client, id)

	b.call("resize", jsonObject{"cols": 61, "rows": 41})
	a.waitForSize(0, 30, 24)
	b.waitForSize(id, 30, 24)
	p.writeAndSync("\x1b[?1049hfull screen")
	waitForMirrorSync(a, 0, b.client, id)
	for verb, args := range map[string]jsonObject{
		"send":    {"text": "x"},
		"run":     {"text": "x"},
		"wait":    {"until": "exit"},
		"respawn": {},
		"read":    {},
	} {
		args["pane"] = id
		expectContains(t, b.expectError("unsupported", verb, args), "session a, for pane 0")
	}

	b.call("close_pane", jsonObject{"pane": id, "force": true})
	a.waitForSize(0, 80, 24)
	p.writeAndSync("alive")
}

func TestMirrorShowsAnExitAndARespawn(t *testing.T) {
	t.Parallel()
	a := startHeadless(t, "--id", "a", "-e", "echo run $$; read go; exit 4")
	b := a.startIdlePeer("b")
	id := b.fetchPane("mirror", "a:0")
	a.sendLine(0, "")
	expect.Equal(t, "its status", b.waitForDead(id).ExitCode, 4)
	b.waitForText(id, fmt.Sprint("run ", callAs[sockapi.RespawnResult](a.client, "respawn", jsonObject{"pane": 0}).PID))
	b.waitForPane(id, "running", func(p sockapi.PaneState) bool { return p.State == sockapi.Running })
	waitForMirrorSync(a, 0, b.client, id)
}

func TestStoppedMirrorDoesNotBlockSource(t *testing.T) {
	t.Parallel()
	a := startHeadless(t, "--id", "a", "-e", fakeProgramCommand)
	b, p := a.startIdlePeer("b"), a.openFakeProgram(0)
	id := b.fetchPane("mirror", "a:0")
	b.sendSignal(syscall.SIGSTOP)
	defer b.sendSignal(syscall.SIGCONT)
	for i := range 8 {
		p.writeAndSync(strings.Repeat(fmt.Sprintf("\x1b[3%dmflood %[1]d\r\n", i), 50_000))
	}
	b.sendSignal(syscall.SIGCONT)
	waitForMirrorSync(a, 0, b.client, id)
	p.writeAndSync("and on")
	waitForMirrorSync(a, 0, b.client, id)
}

func TestMirrorEndsWithEitherSession(t *testing.T) {
	t.Parallel()
	a := startHeadless(t, "--id", "a", "-e", idleCommand)
	b, small := a.startIdlePeer("b"), a.startPeer(launchOptions{}, "small", "-e", idleCommand)
	id := b.fetchPane("mirror", "a:0")
	small.fetchPane("mirror", "a:0")
	b.waitForPane(id, "small", func(p sockapi.PaneState) bool { return p.Cols < 50 })
	killSession(small)
	a.waitForSize(0, 80, 24)
	killSession(a)
	b.waitForClosed(id)
}

func TestUserMirrorsTypesIntoAndMovesPane(t *testing.T) {
	t.Parallel()
	d := newAttachFixture(t)
	owner := d.attach("api", "-e", shellCommand, "--label", "server", "-e", idleCommand, "--label", "vault")
	owner.term.waitForText("ready>")
	api := d.connect("api")
	api.call("focus", jsonObject{"pane": 1})
	owner.term.pressKeys("\x07P")
	api.waitForPane(1, "private", func(p sockapi.PaneState) bool { return p.Private })

	u, home := d.startAttached("home").term, d.connect("home")
	u.pressKeys("\x07A")
	expectNotContains(t, u.waitForText("api", "server"), "vault")
	u.pressKeys("\r")
	u.waitForText("@api:p0")
	u.pressKeys("echo $((6*7))")
	api.waitForText(0, "6*7")
	expectContains(t, api.expectError("busy", "send", jsonObject{"pane": 0, "text": "x"}), "the user is typing")
	u.pressKeys("\r")
	u.waitForText("42")
	api.sendLine(0, "echo $((7*7))")
	u.waitForText("49")

	owner.term.pressKeys(encodeClick(5, 5))
	api.waitForFocus(0)
	owner.term.pressKeys("\x07P")
	u.waitForText("no longer shared")
	home.waitForClosed(2)
	expectContains(t, home.expectError("private", "take", jsonObject{"source": "api:0"}), "private")
	owner.term.pressKeys("\x07P")
	api.waitForPane(0, "public", func(p sockapi.PaneState) bool { return !p.Private })

	u.pressKeys("\x07A")
	u.waitForText("Enter share", "server")
	u.pressKeys("m")
	api.waitForClosed(0)
	u.pressKeys("echo $((8*8))\r")
	home.waitForText(3, "42", "49", "64")
}

func TestSessionIsNotShownInsideItself(t *testing.T) {
	t.Parallel()
	a := startHeadless(t, append(paneFlags(shellCommand, idleCommand), "--id", "a")...)
	b := a.startIdlePeer("b")
	id := b.fetchPane("mirror", "a:0")
	a.sendLine(0, binaryPath+" attach b")
	a.waitForText(0, "itself")
	b.call("close_pane", jsonObject{"pane": id})
	a.sendLine(0, binaryPath+" attach b")
	b.waitForAttached(true)
	for _, verb := range []string{"mirror", "take"} {
		expectContains(t, b.expectError("unsupported", verb, jsonObject{"source": "a:0"}), "inside itself")
	}
}
