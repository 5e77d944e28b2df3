package agent

import (
	"bytes"
	"cmp"
	"fmt"
	"os"
	"testing"
	"time"

	"magmux/sockapi/expect"
)

// summarizeRecords returns a line for each exchange in a transcript.
func summarizeRecords(a *Adapter, transcript []byte) (summaries []string) {
	log := a.Store.NewLog()
	for line := range bytes.Lines(transcript) {
		log.AddLine(line)
	}
	for _, e := range log.TakeChangedExchanges() {
		if e.Internal {
			e.Prompt = "(internal)"
		}
		summaries = append(summaries, fmt.Sprintf("%s|%v|%s", e.Prompt, e.Outcome, e.Response))
	}
	return summaries
}

// The files are transcripts from the real agents, without the records and fields that are not read.
func TestCapturedTranscripts(t *testing.T) {
	for a, expected := range map[*Adapter][]string{
		&codex: {
			"Hello|finished|Finished: Hello",
			"(internal)|finished|",
			"Long [slow]|interrupted|",
			"Follow up|finished|Finished: Follow up",
			"Design it [plan]|finished|Here is the plan.\n\n# Demo plan\n\n1. Create made.txt",
		},
		&claude: {"Hello|finished|Finished: Hello", "(internal)|finished|", "Again|finished|Finished: Again"},
	} {
		transcript, err := os.ReadFile("testdata/" + a.Name + ".jsonl")
		expect.NoError(t, err)
		expect.Equal(t, a.Name, summarizeRecords(a, transcript), expected)
	}
}

func TestARecordThatIsNotStrictJSONIsStillRead(t *testing.T) {
	transcript := `{"type":"x","type":"user","timestamp":7,"isMeta":[],"message":{"content":"a\ud83db"}}
{"type":"assistant","timestamp":"never","message":{"content":[{"type":"text","name":5,"text":"c` + "\xff" +
		`d"}],"stop_reason":"end_turn"}}
`
	expected := []string{"a\uFFFDb|finished|c\uFFFDd"}
	expect.Equal(t, "the exchange", summarizeRecords(&claude, []byte(transcript)), expected)
}

func TestGeminiMessagesAreJoinedAndUpdated(t *testing.T) {
	const transcript = `{"id":"a","type":"user","content":[{"text":"see @f"},{"text":"--- f"}],` +
		`"displayContent":[{"text":"see @f"}]}
{"id":"b","type":"gemini","model":"m","content":"one"}
{"id":"c","type":"gemini","model":"m","content":"tw"}
{"id":"c","type":"gemini","model":"m","content":"two"}
`
	expected := []string{"see @f|finished|one\n\ntwo"}
	expect.Equal(t, "the exchange", summarizeRecords(&gemini, []byte(transcript)), expected)
}

func TestGeminiRewrittenHistoryAddsNoExchange(t *testing.T) {
	const transcript = `{"id":"a","type":"user","content":[{"text":"go"}]}
{"$set":{"lastUpdated":"2027-01-08T12:09:55.234Z"}}
{"id":"b","type":"user","content":[{"text":"<state_snapshot>"}]}
{"id":"c","type":"gemini","content":[{"text":"Got it."}]}
{"id":"d","type":"user","content":[{"text":"go"}]}
{"$patch":{"removeIds":["a"]}}
{"$set":{"lastUpdated":"2027-01-08T12:09:56.234Z"}}
{"id":"e","type":"gemini","model":"m","content":"done"}
`
	expect.Equal(t, "the exchanges", summarizeRecords(&gemini, []byte(transcript)), []string{"go|finished|done"})
}

// A reportFixture is an agent that reports its state, on a clock that only the test advances.
type reportFixture struct {
	*Tracker
	clock time.Time
}

func newReportFixture(argv string) *reportFixture {
	f := &reportFixture{newTrackerFor(argv), time.Now()}
	f.reportState("idle")
	return f
}

func (f *reportFixture) reportState(fields string) {
	f.HandleStatusReport(f.clock, "app="+cmp.Or(f.adapter.appName, f.adapter.Name)+":state="+fields)
}

func (f *reportFixture) advanceClock(duration time.Duration) {
	f.clock = f.clock.Add(duration)
	f.Tick(f.clock)
}

func (f *reportFixture) readExchanges(exchanges ...Exchange) {
	f.HandleTranscriptUpdate(f.clock, TranscriptUpdate{ExpectsTranscript: true, Path: "/t.jsonl", Exchanges: exchanges})
}

func (f *reportFixture) startTurn(prompt string) {
	f.SubmitPrompt(f.clock, prompt)
	f.reportState("working")
}

func (f *reportFixture) expectTurn(t *testing.T, expected string) {
	t.Helper()
	turn := f.CurrentTurn()
	expect.Equal(t, "the turn", fmt.Sprintf("%d|%v|%s", turn.ID, turn.Outcome, turn.Response), expected)
}

func makeExchange(seq int, prompt string) Exchange {
	return Exchange{Seq: seq, Prompt: prompt, Response: "re " + prompt, Outcome: TurnFinished, IsFinal: true}
}

func TestATurnIsFinishedOnlyIfEachPromptIsAnswered(t *testing.T) {
	for _, c := range []struct {
		exchanges []Exchange
		expected  string
	}{
		{[]Exchange{makeExchange(1, "a"), makeExchange(2, "b")}, "1|finished|re a\n\nre b"},
		{[]Exchange{{Seq: 1, Prompt: "a", Outcome: TurnInterrupted}, makeExchange(2, "b")}, "1|interrupted|re b"},
		{[]Exchange{{Seq: 1, Prompt: "a", Outcome: TurnErrored}, makeExchange(2, "b")}, "1|errored|re b"},
		{[]Exchange{makeExchange(1, "a")}, "1|interrupted|re a"},
	} {
		f := newReportFixture("codex")
		f.startTurn("a")
		f.SubmitPrompt(f.clock, "b")
		f.readExchanges(c.exchanges...)
		f.reportState("done")
		f.advanceClock(time.Minute)
		f.expectTurn(t, c.expected)
	}
}

func TestTentativeTranscriptSuppliesNoResponse(t *testing.T) {
	for isConfirmed, expected := range map[bool]string{true: "1|finished|re a", false: "1|finished|"} {
		f := newReportFixture("codex")
		f.startTurn("a")
		f.HandleTranscriptUpdate(f.clock, TranscriptUpdate{
			ExpectsTranscript: true, Path: "/t.jsonl", Tentative: true, Exchanges: []Exchange{makeExchange(1, "a")},
		})
		f.reportState("done")
		expect.Equal(t, "the turn is closing", f.IsTurnClosing(), true)
		if isConfirmed {
			f.readExchanges()
		}
		f.advanceClock(time.Minute)
		f.expectTurn(t, expected)
	}
}

func TestCompactionEndsTurnImmediately(t *testing.T) {
	f := newReportFixture("claude")
	f.startTurn("/compact")
	f.reportState("done")
	f.readExchanges(Exchange{Seq: 1, Outcome: TurnFinished, IsFinal: true, Internal: true})
	f.expectTurn(t, "1|finished|")
}

func TestPiSessionNameIsNotUsedAsResponse(t *testing.T) {
	f := newReportFixture("pi")
	f.startTurn("a")
	f.reportState("done:msg=TXkgc2Vzc2lvbg==")
	f.advanceClock(time.Minute)
	f.expectTurn(t, "1|finished|")
}

func TestPiKeepsItsTurnAcrossAnExternalEditor(t *testing.T) {
	f := newReportFixture("pi")
	f.startTurn("a")
	f.readExchanges(makeExchange(1, "a"))
	f.reportState("done")
	f.reportState("clear")
	f.RecordEnter(f.clock, true) // in the editor
	f.HandleForegroundJob(f.clock, []Program{{PID: 7, Args: []string{"pi"}}, {PID: 8, Args: []string{"vi"}}})
	f.HandleStatusReport(f.clock, "app=pi:state=done")
	f.advanceClock(time.Minute)
	f.expectTurn(t, "1|finished|re a")
	expect.Equal(t, "the state and the transcript", f.Status().String()+f.TranscriptPath(), "finished/t.jsonl")
}

func TestClearingTaskClearsDescendants(t *testing.T) {
	f := newReportFixture("claude")
	for _, fields := range []string{"working:id=a/b", "working:id=a/b/c", "working:id=ab", "done:id=a"} {
		f.reportState(fields)
	}
	expect.Equal(t, "the tasks", f.tasks, []string{"a/b", "a/b/c", "ab"})
	f.reportState("clear:id=a")
	expect.Equal(t, "the tasks after the clear", f.tasks, []string{"ab"})
}

func TestVersionNamedClaudeIsDetectedOnlyAfterReport(t *testing.T) {
	job := []Program{{PID: 7, Name: "2.1.358", Args: []string{"./2.1.358"}}}
	tracker := newTrackerFor("sh")
	tracker.HandleForegroundJob(time.Now(), job)
	expect.Equal(t, "the pid before a report", tracker.PID(), 0)
	tracker.HandleStatusReport(time.Now(), "app=claude-code:state=idle")
	tracker.HandleForegroundJob(time.Now(), job)
	expect.Equal(t, "the pid", tracker.PID(), 7)
}

func TestAnAgentKeepsItsTurnAcrossCtrlZ(t *testing.T) {
	f := newReportFixture("pi")
	f.startTurn("a")
	f.readExchanges(makeExchange(1, "a"))
	f.reportState("done")
	f.reportState("clear")
	f.HandleForegroundJob(f.clock, []Program{{PID: 6, Args: []string{"bash"}, IsInteractiveShell: true}})
	f.RecordEnter(f.clock, true) // fg
	f.HandleForegroundJob(f.clock, []Program{{PID: 7, Args: []string{"pi"}}})
	f.reportState("done")
	f.advanceClock(time.Minute)
	f.expectTurn(t, "1|finished|re a")
}

func TestAResumedGeminiIsStartingUntilItShowsItsHistory(t *testing.T) {
	const banner = "Gemini CLI v0.72.0\r\n"
	for argv, expected := range map[string]bool{"gemini|--resume|latest": true, "gemini": false} {
		tracker := newTrackerFor(argv)
		tracker.screen.Write([]byte("✦ from an earlier run\r\n" + banner))
		expect.Equal(t, argv+" is loading", tracker.isLoadingHistory(), expected)
		tracker.screen.Write([]byte("> before\r\n✦ Finished: before\r\n"))
		expect.Equal(t, argv+" is still loading", tracker.isLoadingHistory(), false)
	}
}

func TestInitialPromptMayBeRecordedBeforeWorkingReport(t *testing.T) {
	f := newReportFixture("claude|a")
	answer := makeExchange(1, "a")
	answer.At = f.clock.Add(time.Second)
	f.advanceClock(5 * time.Second)
	f.reportState("working")
	f.readExchanges(answer)
	f.reportState("done")
	f.expectTurn(t, "1|finished|re a")
}
