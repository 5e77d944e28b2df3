package e2e

import (
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"magmux/sockapi"
	"magmux/sockapi/expect"
)

// largeCommand makes every snapshot and list large, so that a few fill any buffer.
var largeCommand = ": " + strings.Repeat("x", 50_000)

func TestBlockedClientDelaysNoOtherAndUsesBoundedMemory(t *testing.T) {
	t.Parallel()
	const requests = 8000 // 400 MB of replies
	s := startOnTerminal(t, paneFlags(fakeProgramCommand, "yes flood", largeCommand)...)
	p := s.openFakeProgram(0)
	s.term.waitForText("flood")
	before := s.getResourceUsage()

	blocked := s.dial()
	expect.NoError(t, blocked.conn.SetWriteDeadline(time.Now().Add(testTimeout)))
	go func() { _, _ = blocked.conn.Write([]byte(strings.Repeat(`{"type":"list","id":1}`+"\n", requests))) }()
	for range 100 {
		s.term.pressKeys("k")
		p.expectInput("k")
		s.captureText(1)
	}
	if current := s.getResourceUsage(); current.residentMiB > before.residentMiB+150 {
		t.Errorf("memory grew from %d to %d MiB", before.residentMiB, current.residentMiB)
	}
	s.sendSignal(syscall.SIGTERM)
	s.readResults()
	expect.Equal(t, "status", s.waitForExit().status, 0)
}

func TestClientThatResumesReadingGetsEveryReply(t *testing.T) {
	t.Parallel()
	const requests = 100
	s := startHeadless(t, paneFlags(largeCommand)...)
	slow := s.dial()
	for range requests {
		slow.sendRequest("list", nil)
	}
	s.listPanes()
	for id := 1; id <= requests; id++ {
		expect.Equal(t, "the next reply", string(slow.waitForEvent("reply").ID), fmt.Sprint(id))
	}
}

func TestSlowClientGetsDroppedEventCountAndResults(t *testing.T) {
	t.Parallel()
	runCases(t, map[string]bool{
		"while the session runs": false,
		"after it has ended":     true,
	}, func(t *testing.T, ended bool) {
		s := startHeadless(t, paneFlags(largeCommand)...)
		s.waitForDead(0)
		fast, slow := s.connect(), s.connect()
		for range 40 {
			s.call("respawn", nil)
			s.waitForDead(0)
			fast.listPanes()
		}
		s.listPanes()
		var actual []message
		if !ended {
			slow.listPanes()
			actual, slow.unread = slow.unread, nil
		}
		s.sendSignal(syscall.SIGTERM)
		sent := len(fast.readRemaining())
		if ended {
			s.waitForExit()
		}
		actual = append(actual, slow.readRemaining()...)

		accounted := len(actual)
		for _, m := range actual {
			if m.Type == "events_dropped" {
				accounted += int(decodeJSON[jsonObject](t, m.line)["count"].(float64)) - 1
			}
		}
		expectContains(t, fmt.Sprint(getMessageTypes(actual)), "events_dropped", "results shutdown]")
		expect.Equal(t, "events read or counted", accounted, sent)
	})
}

func TestMalformedLinesDoNotBreakConnection(t *testing.T) {
	t.Parallel()
	s := startHeadless(t, paneFlags(idleCommand)...)
	for _, line := range []string{
		"\x00\xff\xfe", "hello", "[]", "null", "42", `"list"`, "{}", "{", `{"type":`, strings.Repeat("[", 1<<20),
	} {
		s.write(line + "\n")
	}
	for _, line := range []string{
		`{"id":1,"type":"list"`, `{"id":1,"type":"list"} trailing`, `{"id":1}`,
		`{"id":1,"type":"list","deep":` + strings.Repeat("[", 100_000) + strings.Repeat("]", 100_000) + "}",
	} {
		s.write(line + "\n")
		expect.Equal(t, "code", s.waitForReply(1).Code, "bad_request")
	}
	s.listPanes()
	expect.Equal(t, "other replies", slices.Contains(getMessageTypes(s.unread), "reply"), false)
}

func TestOversizedLineIsRejectedAndNextIsServed(t *testing.T) {
	t.Parallel()
	s := startHeadless(t, paneFlags(idleCommand)...)
	const start, end = `{"id":0,"type":"list"`, "}\n"
	s.write(start + strings.Repeat(" ", 16<<20-len(start)) + end)
	expect.Equal(t, "code", s.waitForReply(0).Code, "bad_request")
	s.listPanes()
}

func TestPartialLineDoesNotBlockOtherClients(t *testing.T) {
	t.Parallel()
	s := startHeadless(t, paneFlags(idleCommand)...)
	c := s.connect()
	c.write(`{"type":"li`)
	s.listPanes()
	c.write(`st","id":1}` + "\n")
	expect.Equal(t, "ok", c.waitForReply(1).OK, true)
}

func TestDisconnectedClientLeaksNothingAndItsSendsAreDelivered(t *testing.T) {
	t.Parallel()
	s := startHeadless(t, paneFlags(fakeProgramCommand)...)
	p, before := s.openFakeProgram(0), s.getResourceUsage()
	for i := range 50 {
		c := s.dial()
		c.write(`{"type":"list","id":1}` + "\n" +
			fmt.Sprintf(`{"type":"send","id":2,"text":"whole %d","enter":false}`, i) + "\n" +
			`{"type":"send","text":"hal`)
		if i%2 == 0 {
			expect.NoError(t, c.conn.CloseWrite())
			c.waitForReply(2)
		}
		c.disconnect()
		p.expectInput(fmt.Sprint("whole ", i))
	}
	s.waitForNoLeak(before)
	p.writeAndSync("")
}

func TestTwoHundredConcurrentClients(t *testing.T) {
	t.Parallel()
	s := startHeadless(t, "-w", "-e", fakeProgramCommand)
	clients := make([]*client, 200)
	for i := range clients {
		clients[i] = s.dial()
		clients[i].sendRequest("capture", nil)
	}
	for _, c := range clients {
		expect.Equal(t, "the first message", c.nextMessage().Type, "snapshot")
		expect.Equal(t, "ok", c.waitForReply(1).OK, true)
	}
	s.openFakeProgram(0).exit(0)
	for _, c := range clients {
		expect.Equal(t, "state", c.readResults().Panes[0].State, sockapi.Completed)
	}
}

func TestThousandOpensAndClosesLeakNothing(t *testing.T) {
	t.Parallel()
	s := startHeadless(t, paneFlags(idleCommand)...)
	before := s.getResourceUsage()
	for i := range 1000 {
		argv := [][]string{{"sleep", "600"}, {"true"}}[i%2]
		s.call("close_pane", jsonObject{"pane": s.openPane(jsonObject{"argv": argv}), "force": i%3 == 0})
		s.unread = nil
	}
	s.waitForNoLeak(before)
}

func TestDescriptorExhaustionRejectsPaneAndRecovers(t *testing.T) {
	t.Parallel()
	options := launchOptions{script: `ulimit -n 40; exec "$@"`, env: []string{"COLUMNS=1000", "LINES=500"}}
	s := options.start(t, paneFlags(fakeProgramCommand)...)
	p := s.openFakeProgram(0)
	var opened []int
	for {
		args := jsonObject{"argv": []string{"sleep", "600"}, "split": "vertical", "ratio": 0.98}
		reply := s.tryCall("open_pane", args)
		if !reply.OK {
			expect.Equal(t, "code", reply.Code, "internal")
			expectContains(t, reply.Error, "too many open files")
			break
		}
		opened = append(opened, int(decodeJSON[sockapi.OpenPaneResult](t, reply.Result).Pane))
	}
	var waiting []*client
	for range 10 {
		waiting = append(waiting, s.dial())
	}
	s.sendLine(0, "still here")
	p.expectInput("still here\r")
	for _, pane := range opened {
		s.call("close_pane", jsonObject{"pane": pane, "force": true})
	}
	for _, c := range waiting {
		expect.Equal(t, "the first message", c.nextMessage().Type, "snapshot")
	}
	s.waitForText(s.openPane(jsonObject{"cmd": "echo recovered"}), "recovered")
}

// limitPTYs returns options for a session that can open at most maxPTYs, in a mount namespace with its own devpts. It
// skips the test if namespaces are not permitted.
func limitPTYs(t *testing.T, maxPTYs int) launchOptions {
	t.Helper()
	const format = "mount -t devpts -o newinstance,ptmxmode=666,max=%d devpts /dev/pts && " +
		"mount --bind /dev/pts/ptmx /dev/ptmx"
	mount := fmt.Sprintf(format, maxPTYs)
	if out, err := exec.Command(requireProgram(t, "unshare"), "-Urm", "sh", "-c", mount).CombinedOutput(); err != nil {
		t.Skipf("cannot mount a private devpts: %v: %s", err, out)
	}
	return launchOptions{script: `exec unshare -Urm sh -c '` + mount + ` && exec "$@"' sh "$@"`}
}

func TestPTYExhaustionRejectsPaneAndRecovers(t *testing.T) {
	t.Parallel()
	s := limitPTYs(t, 2).start(t, paneFlags("cat")...)
	last := s.openPane(jsonObject{"cmd": idleCommand})
	before, layout := s.getResourceUsage(), s.getPane(0)
	for range 20 {
		expectContains(t, s.expectError("internal", "open_pane", jsonObject{"cmd": idleCommand}), "no PTY is free")
	}
	s.waitForNoLeak(before)
	actual := [2]int{s.getPane(0).Cols, s.getPane(0).Rows}
	expect.Equal(t, "the neighbour's size", actual, [2]int{layout.Cols, layout.Rows})
	s.sendLine(0, "still here")
	s.waitForText(0, "still here\nstill here")
	s.call("close_pane", jsonObject{"pane": last, "force": true})
	expect.Equal(t, "the next id", s.openPane(jsonObject{"cmd": "echo recovered"}), last+1)
	s.waitForText(last+1, "recovered")
}

func TestPTYExhaustionAtStartupPrintsOneLine(t *testing.T) {
	t.Parallel()
	s := limitPTYs(t, 1).launch(t, paneFlags(idleCommand, idleCommand)...)
	expected := processResult{status: 1, stderr: "magmux: cannot open a terminal: no PTY is free\n"}
	expect.Equal(t, "the outcome", s.waitForExit(), expected)
	expect.Equal(t, "the socket exists", fileExists(s.sock), false)
}
