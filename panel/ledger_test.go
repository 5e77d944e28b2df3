package panel

import (
	"fmt"
	"reflect"
	"strings"
	"testing"
	"unicode/utf8"
	"unsafe"

	"pgregory.net/rapid"

	"magmux/sockapi"
)

func (s *fixture) expectCounts(t *testing.T, sent, done, failed, inFlight int) {
	t.Helper()
	expected := sockapi.LedgerCounts{Sent: sent, Done: done, Failed: failed, InFlight: inFlight}
	if actual := s.Ledger(0).LedgerCounts; actual != expected {
		t.Fatalf("actual %+v, expected %+v", actual, expected)
	}
}

func (s *fixture) expectShown(t *testing.T, text string) {
	t.Helper()
	if !strings.Contains(s.renderScreen(), text) {
		t.Fatalf("no %q in:\n%s", text, s.renderScreen())
	}
}

func TestDriverRequestsNeverEndTurn(t *testing.T) {
	s := newFixture()
	s.StartRun(s.now, Run{Steps: 1})
	id := s.addInstruction(0, "done", "◀ all done")
	s.RecordReply(id, "", "done")
	s.RecordReply(id, sockapi.Timeout, "gave up waiting")
	s.FinishRun(s.now, "all done", false)
	s.expectCounts(t, 1, 0, 0, 1)
}

func TestARefusedInstructionWasNeverSent(t *testing.T) {
	s := newFixture()
	s.addInstruction(0, "", "first")
	s.RecordReply(s.addInstruction(0, "", "second"), sockapi.Busy, "")
	s.expectCounts(t, 1, 0, 0, 1)
	s.observeTurn(0, sockapi.TurnFinished, "")
	if actual := s.Ledger(1).Entries[0]; actual.Outcome != sockapi.TurnRefused || actual.AnsweredBy != 0 {
		t.Fatalf("unexpected result: %+v", actual)
	}
}

func TestATurnEndsOnlyItsOwnPanesSteps(t *testing.T) {
	s := newFixture()
	s.addInstruction(0, "", "a")
	s.addInstruction(1, "", "b")
	s.observeTurn(1, sockapi.TurnFinished, "")
	s.observeTurn(1, sockapi.TurnFinished, "a turn that the user started")
	s.expectCounts(t, 2, 1, 0, 1)
}

func TestTurnAnswersEverySendUpToLastRequestID(t *testing.T) {
	s := newFixture()
	s.addInstruction(0, "", "a")
	second := s.addInstruction(0, "", "b")
	s.addInstruction(0, "", "still queued")
	s.advanceClock(2)
	s.RecordObservation(s.now, Observation{Outcome: sockapi.TurnFinished, LastRequestID: second})
	s.expectCounts(t, 3, 1, 0, 1)
	for _, e := range s.Ledger(0).Entries[:2] {
		if e.AnsweredBy != 4 || e.DurationMS != 2000 {
			t.Errorf("unexpected result: %+v", e)
		}
	}
}

func TestBlockedTurnCanFinish(t *testing.T) {
	s := newFixture()
	s.Resize(60, 20)
	s.addInstruction(0, "", "a")
	s.observeTurn(0, sockapi.TurnBlocked, "Allow?")
	s.expectCounts(t, 1, 0, 0, 1)
	s.expectShown(t, "1 ⚠")
	s.SetRouteState(s.now, 0, sockapi.RouteWorking, "")
	s.expectShown(t, "1 ◐")
	s.observeTurn(0, sockapi.TurnFinished, "")
	s.expectCounts(t, 1, 1, 0, 0)
}

func TestErrorsInterruptsAndLostPanesAreNotDone(t *testing.T) {
	s := newFixture()
	for _, outcome := range []sockapi.Outcome{sockapi.TurnErrored, sockapi.TurnInterrupted} {
		s.addInstruction(0, "", "a")
		s.observeTurn(0, outcome, "")
	}
	s.addInstruction(0, "", "a")
	s.SetRouteState(s.now, 0, sockapi.RouteGone, "")
	s.expectCounts(t, 3, 0, 3, 0)
}

func TestPaneWithoutRequestsIsNotRecorded(t *testing.T) {
	s := newFixture()
	s.SetRouteState(s.now, 2, sockapi.RouteAwaiting, "")
	s.observeTurn(2, sockapi.TurnFinished, "private")
	if actual := s.Ledger(0); len(actual.Entries)+len(actual.Routes) > 0 || s.Summary(s.now) != (Summary{}) {
		t.Fatalf("unexpected result: %+v", actual)
	}
	s.addInstruction(2, "", "a")
	if actual := s.Ledger(0).Routes[0].State; actual != sockapi.RouteAwaiting {
		t.Fatalf("a new route has the state %q, expected that of its pane", actual)
	}
}

func TestNewWorkCancelsTheCountdown(t *testing.T) {
	s := newClosingScene()
	s.addInstruction(0, "", "one more thing")
	if _, running := s.Countdown(); running || s.isRunFinished || s.IsRunOpen() {
		t.Fatalf("countdown %v, finished %v, run open %v", running, s.isRunFinished, s.IsRunOpen())
	}
}

func TestSummaryShowsOpenTurnAndNewestEntry(t *testing.T) {
	s := newOnePaneScene()
	expected := Summary{
		Sent: 4, Done: 3, Route: "p0 working · Read 28s", Signal: `▶ send "clear all four"`, Working: true,
	}
	if actual := s.Summary(s.now); actual != expected {
		t.Fatalf("actual %+v, expected %+v", actual, expected)
	}
}

func TestOversizeTextKeepsEndsAndMarksOmission(t *testing.T) {
	s := newFixture()
	s.addInstruction(0, "", "first"+strings.Repeat("語", 5<<20)+"last")
	e := s.Ledger(0).Entries[0]
	if !strings.HasPrefix(e.Text, "first") || !strings.HasSuffix(e.Text, "last") || len(e.Text) > maxTextSize+100 ||
		!strings.Contains(e.Text, fmt.Sprintf("語\n[… %d bytes not kept …]\n語", e.Omitted)) {
		t.Fatalf("kept %d bytes and omitted %d", len(e.Text), e.Omitted)
	}
}

func TestFullLedgerDropsOldestAndShowsCount(t *testing.T) {
	s := newFixture()
	s.Resize(80, 24)
	const turns = maxEntries/2 + 5
	for range turns {
		s.addInstruction(0, "", "a")
		s.observeTurn(0, sockapi.TurnFinished, "b")
	}
	s.expectCounts(t, turns, turns, 0, 0)
	s.pressKeys("home")
	s.expectShown(t, "10 older not kept")

	for text := strings.Repeat("x", maxTextSize); s.droppedCount <= 2*turns; {
		s.addInstruction(0, "", text)
	}
	if storedCount := len(s.Ledger(0).Entries); storedCount != maxStoredBytes/maxTextSize {
		t.Fatalf("%d maximum-size texts are stored", storedCount)
	}
}

func TestAnEntryIsSmall(t *testing.T) {
	if size := unsafe.Sizeof(entry{}); size > 96 {
		t.Fatalf("an entry takes %d bytes", size)
	}
}

func TestEntryRoundTripsTextAndKeys(t *testing.T) {
	for _, text := range []string{"", "a [b]", " ["} {
		for _, keys := range [][]string{nil, {"["}, {"]", "[", "ctrl+]"}, {""}, {"a] [b", "] ["}} {
			s := newFixture()
			s.RecordRequest(s.now, Request{Pane: sockapi.NoPane, Verb: "send", Text: text, Keys: keys})
			expected := sockapi.LedgerEntry{ID: 1, Dir: sockapi.DirOut, At: s.now, Verb: "send", Text: text, Keys: keys}
			if actual := s.Ledger(0).Entries[0]; !reflect.DeepEqual(actual, expected) {
				t.Errorf("actual %+v, expected %+v", actual, expected)
			}
		}
	}
}

func TestBlocksCoverWholeText(t *testing.T) {
	pieces := []string{
		"\n", " ", "語", strings.Repeat("x", blockSize-1), strings.Repeat("語", blockSize/3), strings.Repeat("a b", 900),
	}
	rapid.Check(t, func(t *rapid.T) {
		p := blockText(strings.Join(rapid.SliceOf(rapid.SampledFrom(pieces)).Draw(t, "pieces"), ""))
		var whole string
		for i := range p.countBlocks() {
			start, text := p.getBlock(i)
			isFound := p == "" || p.findBlock(start) == i && p.findBlock(start+len(text)-1) == i
			if start != len(whole) || !utf8.ValidString(text) || !isFound {
				t.Fatalf("block %d has %d bytes from %d", i, len(text), start)
			}
			whole += text
		}
		if whole != string(p) || p.findBlock(ackOffset) != p.countBlocks()-1 {
			t.Fatalf("the blocks have %d bytes of %d", len(whole), len(p))
		}
	})
}
