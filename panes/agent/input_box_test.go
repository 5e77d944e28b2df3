package agent

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"magmux/panes/term"
	"magmux/sockapi/expect"
)

// A capturedScreen is a file testdata/screens/AGENT/FOCUS/NAME.txt, from the real agent. Its first line has the
// size and the cursor. Of the styles, only reverse video is kept.
type capturedScreen struct {
	cols, rows int
	output     string
}

func loadScreen(t *testing.T, path string) capturedScreen {
	t.Helper()
	data, err := os.ReadFile(path)
	expect.NoError(t, err)
	header, text, _ := strings.Cut(strings.TrimSuffix(string(data), "\n"), "\n")
	var s capturedScreen
	var x, y int
	var isVisible bool
	_, err = fmt.Sscanf(header, "%dx%d cursor=%d,%d visible=%t", &s.cols, &s.rows, &x, &y, &isVisible)
	expect.NoError(t, err)
	s.output = fmt.Sprintf("\x1b[?25l\x1b[H\x1b[2J%s\x1b[%d;%dH", strings.ReplaceAll(text, "\n", "\r\n"), y+1, x+1)
	if isVisible {
		s.output += "\x1b[?25h"
	}
	return s
}

// A screenFixture is a tracker whose agent is ready and has shown its input box.
type screenFixture struct {
	Tracker
	clock time.Time
}

func newScreenFixture(t *testing.T, name string) *screenFixture {
	f := &screenFixture{clock: time.Unix(1e9, 0)}
	f.SetScreen(term.New(new(term.Parser), term.Options{Cols: 100, Rows: 30}))
	f.HandleForegroundJob(f.clock, []Program{{PID: 7, Name: name}})
	f.screen.Write([]byte("\x1b[?2004h"))
	f.showScreen(t, filepath.Join("testdata/screens", name, "prompt/finished.txt"))
	f.HandleStatusReport(f.clock, "state=idle")
	return f
}

func (f *screenFixture) showScreen(t *testing.T, path string) {
	t.Helper()
	s := loadScreen(t, path)
	f.screen.Resize(s.cols, s.rows)
	f.screen.Write([]byte(s.output))
	f.HandleOutput(f.clock)
}

func (f *screenFixture) advanceClock(duration time.Duration) {
	end := f.clock.Add(duration)
	for due := f.Deadline(); !due.IsZero() && !due.After(end); due = f.Deadline() {
		if due.After(f.clock) {
			f.clock = due
		}
		f.Tick(f.clock)
	}
	f.clock = end
}

func TestCheckInputOnCapturedScreens(t *testing.T) {
	type result struct {
		Status               Status
		Text, Forced, Synced Action
	}
	expectedByFocus := map[string]result{
		"prompt": {Ready, Write, Write, Write},
		"draft":  {Ready, Wait, Write, Write},
		"shell":  {Ready, Refuse, Write, Write},
		"field":  {Blocked, Refuse, Write, Refuse},
		"dialog": {Blocked, Refuse, Refuse, Refuse},
	}
	for _, a := range adapters {
		paths, err := filepath.Glob(filepath.Join("testdata/screens", a.Name, "*/*.txt"))
		expect.NoError(t, err)
		expect.Equal(t, a.Name+" has screens", len(paths) > 0, true)
		for _, path := range paths {
			t.Run(strings.TrimPrefix(path, "testdata/screens/"), func(t *testing.T) {
				expected := expectedByFocus[filepath.Base(filepath.Dir(path))]
				f := newScreenFixture(t, a.Name)
				f.showScreen(t, path)
				isAllowed := f.CheckInput(DriverText).Action == Write
				expect.Equal(t, "text is allowed immediately", isAllowed, expected.Text == Write)
				f.advanceClock(time.Minute)
				actual := result{
					f.Status(),
					f.CheckInput(DriverText).Action, f.CheckInput(ForcedText).Action, f.CheckInput(SyncedInput).Action,
				}
				expect.Equal(t, "status and actions", actual, expected)

				f.showScreen(t, filepath.Join("testdata/screens", a.Name, "prompt/finished.txt"))
				expect.Equal(t, "back at the input box", f.CheckInput(DriverText), Decision{})
			})
		}
	}
}

func TestEnterWaitsForTheEchoOfTheText(t *testing.T) {
	for _, a := range adapters {
		f := newScreenFixture(t, a.Name)
		for _, name := range []string{"text", "multiline", "narrow-text"} {
			f.showScreen(t, filepath.Join("testdata/screens", a.Name, "prompt/finished.txt"))
			f.RecordTypedText(f.clock, "some text")
			f.advanceClock(time.Minute)
			expect.Equal(t, a.Name+" before the echo", f.CheckInput(SubmitKeys).Action, Wait)
			f.showScreen(t, filepath.Join("testdata/screens", a.Name, "draft", name+".txt"))
			f.advanceClock(a.enterDelay)
			expect.Equal(t, a.Name+" after "+name, f.CheckInput(SubmitKeys), Decision{})
		}
	}
}

func TestEnterNeverRunsACompletionInPlaceOfTheText(t *testing.T) {
	f := newScreenFixture(t, "opencode")
	f.RecordTypedText(f.clock, "/mo")
	f.showScreen(t, "testdata/screens/opencode/draft/command-completion.txt")
	expected := Decision{Refuse, `would complete "/mo" to the command /models`}
	expect.Equal(t, "decision", f.CheckInput(SubmitKeys), expected)

	for _, a := range adapters {
		f := newScreenFixture(t, a.Name)
		for _, text := range []string{"read @no", "use $", "see\n/tmp", "/mo", "a@b", "@no ", "1", " ", "12"} {
			isUnchanged := slices.Contains([]string{"a@b", "@no ", "12"}, text) || text == "/mo" && a == &opencode
			expect.Equal(t, a.Name+" adds a space to "+text, f.PrepareText(text) == text+" ", !isUnchanged)
		}
	}
}

func TestFinalLineBreaksAreNotTyped(t *testing.T) {
	expect.Equal(t, "text", newScreenFixture(t, "opencode").PrepareText("one\ntwo\r\n\n"), "one\ntwo")
}

func TestForcedTextIsRefusedAtAPermissionInAnUnknownLayout(t *testing.T) {
	for kind, expected := range map[string]Action{"permission": Refuse, "question": Write} {
		f := &screenFixture{clock: time.Unix(1e9, 0)}
		f.SetScreen(term.New(new(term.Parser), term.Options{Cols: 100, Rows: 30}))
		f.HandleForegroundJob(f.clock, []Program{{PID: 7, Name: "claude"}})
		f.screen.Write([]byte("\x1b[?2004hYour answer: "))
		f.HandleOutput(f.clock)
		f.HandleStatusReport(f.clock, "state=blocked:msg=cQ:kind="+kind)
		f.advanceClock(time.Minute)
		expect.Equal(t, kind, f.CheckInput(ForcedText).Action, expected)
	}
}

func TestAShellCommandThatWasNotSubmittedCanBeErased(t *testing.T) {
	f := newScreenFixture(t, "claude")
	f.screen.Write([]byte("\x1b[H\x1b[2J────\r\n! ls\r\n────\x1b[2;5H"))
	f.HandleOutput(f.clock)
	f.RecordUnsubmittedText("!ls")
	expect.Equal(t, "before it is erased", f.CheckInput(DriverText).Action, Write)
	f.TakeResidualInput(f.clock)
	f.screen.Write([]byte("\x1b[2;3H\x1b[K"))
	f.HandleOutput(f.clock)
	expect.Equal(t, "if shell mode remains", f.CheckInput(DriverText).Action, Refuse)
}

func TestGeminiResponseContainingTimerIsNotBusy(t *testing.T) {
	const timer = "Thinking (esc to cancel, 3s)"
	for expected, rows := range map[state][]string{
		stateInactive: {"✦ It shows " + timer, "        ? for shortcuts"},
		stateBusy:     {"✦ It shows", "  " + timer + "   ? for shortcuts"},
	} {
		rows = append(rows, "────", " Shift+Tab to accept edits", "▄▄▄▄", " > ", "▀▀▀▀")
		f := &frame{rows: rows, cursor: term.Cursor{X: 3, Y: 5}}
		expect.Equal(t, rows[0], parseGeminiScreen(f).state, expected)
	}
}

func TestACommandThatOpensAPickerIsABlockedTurn(t *testing.T) {
	for name, screen := range map[string]string{"opencode": "field/menu-models", "pi": "field/menu-tree"} {
		f := newScreenFixture(t, name)
		id := f.SubmitPrompt(f.clock, "/command")
		f.advanceClock(time.Second)
		f.showScreen(t, filepath.Join("testdata/screens", name, screen+".txt"))
		f.advanceClock(time.Minute)
		turn, _ := f.FindTurn(id)
		expect.Equal(t, name, turn.Outcome, TurnBlocked)
	}
}

func TestUnknownCommandRestoredByCodexIsErased(t *testing.T) {
	f := newScreenFixture(t, "codex")
	f.SubmitPrompt(f.clock, "/nonsense")
	f.showScreen(t, "testdata/screens/codex/prompt/unknown-command.txt")
	f.advanceClock(time.Minute)
	text, found := f.TakeResidualInput(f.clock)
	expect.Equal(t, "residual input", []any{text, found}, []any{"/nonsense", true})
}
