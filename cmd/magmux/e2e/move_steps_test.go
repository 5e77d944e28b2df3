package e2e

import (
	"io"
	"strings"
	"syscall"
	"testing"

	"magmux/panes/proc"
	"magmux/sockapi"
	"magmux/sockapi/expect"
	"magmux/sockapi/nowait"
)

// A moveFixture moves pane 0 from one real session to another, through a transferProxy.
type moveFixture struct {
	t                   *testing.T
	source, destination *session
	proxy               *transferProxy
	program             *fakePaneProgram
	original            sockapi.PaneState
	// input and output are everything that the program must read and show, exactly once.
	input, output string

	requestID int
	request   sockapi.Request
	link      sockapi.Files
	files     sockapi.Files
}

// beginMove returns once the destination has sent its request. The program has far more input pending than its PTY
// buffers.
func beginMove(t *testing.T) *moveFixture {
	args := append(paneFlags(fakeProgramCommand, idleCommand), "--id", "source")
	m := &moveFixture{t: t, source: startOnTerminal(t, args...)}
	m.destination = m.source.startIdlePeer("destination")
	m.proxy = m.source.startTransferProxy()
	m.program = m.source.openFakeProgram(0)
	m.original = m.source.getPane(0)
	m.printOutput(formatNumberedLines(1, 200, "\r\n") + "\r\n")
	m.source.waitForText(0, "200")
	m.pasteInput(formatNumberedLines(1, 40_000, " "))
	m.requestID = m.destination.sendRequest("take", jsonObject{"source": "proxy:0"})
	m.request, m.link = m.proxy.accept()
	return m
}

func (m *moveFixture) printOutput(text string) {
	m.program.write(text)
	m.output += strings.ReplaceAll(text, "\r", "")
}

// pasteInput returns once the source session has read text, which the click after it proves.
func (m *moveFixture) pasteInput(text string) {
	m.source.term.pressKeys(encodeClick(5, 5))
	m.source.waitForFocus(0)
	m.source.term.paste(text)
	m.source.term.pressKeys(encodeClick(70, 5))
	m.source.waitForFocus(1)
	m.input += text
}

// requestOffer holds the source's offer at the proxy, and makes the program print more.
func (m *moveFixture) requestOffer() {
	var err error
	m.files, err = m.proxy.forward(m.request, m.link, m.source)
	expect.NoError(m.t, err)
	m.printOutput("unread\r\n")
}

func (m *moveFixture) deliverOffer() message {
	m.proxy.sendOffer(m.files)
	return m.destination.waitForReply(m.requestID)
}

// commitWithoutRelay makes the destination commit, and withholds the commit byte from the source until relay is called.
func (m *moveFixture) commitWithoutRelay() (relay func()) {
	destinationLink := m.link[0]
	proxyLink, sourceLink, err := nowait.SocketPair()
	expect.NoError(m.t, err)
	m.t.Cleanup(sockapi.Files{destinationLink, proxyLink}.Close)
	m.link = sockapi.Files{sourceLink}
	m.requestOffer()
	expect.Equal(m.t, "committed", m.deliverOffer().OK, true)
	return func() {
		_, err := io.CopyN(proxyLink, destinationLink, 1)
		expect.NoError(m.t, err)
	}
}

func killSession(s *session) {
	s.sendSignal(syscall.SIGKILL)
	s.waitForExit()
}

// expectPaneIn checks that the pane works in s, with no input or output lost or duplicated.
func (m *moveFixture) expectPaneIn(s *session, id int) {
	m.t.Helper()
	m.program.expectInput(m.input)
	m.program.writeAndSync("end\r\n")
	actual := callAs[sockapi.ReadResult](s.client, "read", jsonObject{"pane": id}).Text
	expect.Equal(m.t, "its output", actual, m.output+"end\n")
	current := s.getPane(id)
	expected := []any{m.original.PID, m.original.UID, 1}
	expect.Equal(m.t, "its process and uid", []any{current.PID, current.UID, s.countOpenPanes(current.UID)}, expected)
}

// expectExitStatus checks the status that s reports for the pane when its program exits with 7.
func (m *moveFixture) expectExitStatus(s *session, id, status int) {
	m.t.Helper()
	m.program.exit(7)
	expect.Equal(m.t, "its status", s.waitForDead(id).ExitCode, status)
}

// movedPaneID is the pane's id in the destination, after that session's own pane and its panel.
const movedPaneID = 2

func TestMoveSurvivesKilledDestination(t *testing.T) {
	t.Parallel()
	runCases(t, map[string]func(*moveFixture){
		"after its request": func(m *moveFixture) {
			killSession(m.destination)
			// The source may reject it, or offer the pane briefly.
			files, _ := m.proxy.forward(m.request, m.link, m.source)
			files.Close()
		},
		"with the offer in transit": func(m *moveFixture) {
			m.requestOffer()
			m.pasteInput("late")
			killSession(m.destination)
			m.files.Close()
		},
		"with the offer unread": func(m *moveFixture) {
			m.requestOffer()
			m.destination.sendSignal(syscall.SIGSTOP)
			m.proxy.sendOffer(m.files)
			killSession(m.destination)
		},
		"with the token, before it sends the commit": func(m *moveFixture) {
			m.requestOffer()
			expect.Equal(m.t, "the token", proc.TryAcquireToken(m.files[proc.TokenFile]), true)
			killSession(m.destination)
			m.files.Close()
		},
	}, func(t *testing.T, steps func(*moveFixture)) {
		m := beginMove(t)
		steps(m)
		m.expectPaneIn(m.source, 0)
		m.expectExitStatus(m.source, 0, 7)
	})
}

func TestCommittedPaneEndsWithDestination(t *testing.T) {
	t.Parallel()
	m := beginMove(t)
	relay := m.commitWithoutRelay()
	killSession(m.destination)
	relay()
	m.source.waitForClosed(0)
	waitForProcessExit(t, m.original.PID)
}

func TestMoveSurvivesKilledSource(t *testing.T) {
	t.Parallel()
	runCases(t, map[string]func(*moveFixture){
		"with the offer in transit": func(m *moveFixture) {
			m.requestOffer()
			killSession(m.source)
			m.deliverOffer()
		},
		"before it receives the commit": func(m *moveFixture) {
			m.commitWithoutRelay()
			killSession(m.source)
		},
		"afterwards": func(m *moveFixture) {
			m.requestOffer()
			m.deliverOffer()
			m.source.waitForClosed(0)
			killSession(m.source)
		},
		"terminated before it receives the commit": func(m *moveFixture) {
			m.commitWithoutRelay()
			m.source.terminate()
		},
	}, func(t *testing.T, steps func(*moveFixture)) {
		m := beginMove(t)
		steps(m)
		m.expectPaneIn(m.destination, movedPaneID)
		m.expectExitStatus(m.destination, movedPaneID, -1)
	})
}

func TestSourceExitBeforeCommitLeavesNoPane(t *testing.T) {
	t.Parallel()
	runCases(t, map[string]func(*moveFixture) message{
		"killed before it receives the request": func(m *moveFixture) message {
			killSession(m.source)
			expect.NoError(m.t, m.proxy.destination.Close())
			return m.destination.waitForReply(m.requestID)
		},
		"terminated with the offer in transit": func(m *moveFixture) message {
			m.requestOffer()
			m.source.terminate()
			return m.deliverOffer()
		},
	}, func(t *testing.T, steps func(*moveFixture) message) {
		m := beginMove(t)
		expect.Equal(t, "taken", steps(m).OK, false)
		expect.Equal(t, "copies", m.destination.countOpenPanes(m.original.UID), 0)
		waitForProcessExit(t, m.original.PID)
	})
}

func TestInputDuringMoveIsDelivered(t *testing.T) {
	t.Parallel()
	m := beginMove(t)
	m.requestOffer()
	m.pasteInput("late")
	actual := m.source.expectError("busy", "send", jsonObject{"pane": 0, "text": "x"})
	expectContains(t, actual, "being moved to session destination")
	m.deliverOffer()
	m.source.waitForClosed(0)
	m.expectPaneIn(m.destination, movedPaneID)
	m.expectExitStatus(m.destination, movedPaneID, 7)
}

func TestTimedOutMoveResumesPaneAndCannotBeCommitted(t *testing.T) {
	t.Parallel()
	m := beginMove(t)
	m.requestOffer()
	m.source.waitForText(0, "unread")
	expect.Equal(t, "taken", m.deliverOffer().OK, false)
	expect.Equal(t, "copies", m.destination.countOpenPanes(m.original.UID), 0)
	m.expectPaneIn(m.source, 0)
}
