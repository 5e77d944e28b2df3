package model

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"magmux/model/effect"
	"magmux/panes/program"
	"magmux/panes/term"
	"magmux/panes/term/termtest"
	"magmux/sockapi"
	"magmux/sockapi/expect"
)

func TestRunEndsAtEndMark(t *testing.T) {
	for name, c := range map[string]struct{ printed, expected string }{
		"in the middle of a batch": {outputMark + "a\r\nb" + formatEndMark(3) + "\r\ntop\r\n\x1b[2J$ ", `"a\nb" 3`},
		"past the history": {
			outputMark + strings.Repeat("\r\n", 200) + formatEndMark(0),
			fmt.Sprintf("%q 0", strings.Repeat("\n", 200)),
		},
		"after a clear":         {outputMark + "a\r\n\x1b[H\x1b[Jb\r\n" + formatEndMark(0), `"a\nb\n" 0`},
		"not at another's mark": {outputMark + "\x1b]133;D;1\a\x1b]133;D;1;aid=magmux9\a", ""},
		"when nothing ran":      {"\r\n" + formatEndMark(0), `"" null`},
		"after a syntax error":  {"\r\nsyntax error\r\n" + formatEndMark(2), `"syntax error\n" 2`},
	} {
		t.Run(name, func(t *testing.T) {
			d := startAtPrompt(t, markedShell, formatEndMark(0)+"$ ")
			id := d.startRun("it")
			d.printOutput(0, "it"+c.printed)
			expect.Equal(t, "reply", d.describeRunReply(id), c.expected)
		})
	}
}

func TestRunContinuesThroughSilenceAndEndsItsTurn(t *testing.T) {
	d := startAtPrompt(t, plainShell, "$ ")
	id := d.startRun("it")
	d.printOutput(0, "it\r\nwait... ")
	d.advanceClock(time.Minute)
	expect.Equal(t, "the reply during silence", d.describeRunReply(id), "")
	expect.Equal(t, "turns in flight", d.getLedger().InFlight, 1)
	d.reader = plainShell
	d.printOutput(0, "done\r\n$ ")
	d.advanceClock(minReaderPollInterval)
	expect.Equal(t, "reply", d.describeRunReply(id), `"wait... done\n" null`)
	expectContains(t, "the final ledger", d.callVerb(`{"type":"ledger"}`), `"done":1,"failed":0,"inFlight":0`)
	d.advanceClock(time.Minute)
	expect.Equal(t, "timers when idle", len(d.timers), 0)
}

func TestRunWaitsForReader(t *testing.T) {
	d := startAtPrompt(t, program.Reader{}, "")
	late := d.sendRequest(`{"type":"run","text":"late","timeout_ms":100}`)
	d.startRun("first")
	d.startRun("second")
	d.advanceClock(time.Second)
	expect.Equal(t, "before the prompt", []string{d.describeRunReply(late), d.getInput(0)}, []string{"timeout", ""})
	d.reader = markedShell
	d.printOutput(0, formatEndMark(0)+"$ ")
	d.advanceClock(minReaderPollInterval)
	d.printOutput(0, "first"+outputMark+"read> ")
	d.advanceClock(time.Minute)
	expect.Equal(t, "while the first reads", d.getInput(0), "first\r")
	d.printOutput(0, formatEndMark(0)+"$ ")
	expect.Equal(t, "after it", d.getInput(0), "first\rsecond\r")
}

func TestRunsOfDisconnectedClientAreDropped(t *testing.T) {
	d := startAtPrompt(t, markedShell, formatEndMark(0)+"$ ")
	d.startRun("first")
	d.startRun("second")
	d.update(sockapi.Left{})
	d.reader = markedShell
	d.printOutput(0, "first"+outputMark+formatEndMark(0)+"$ ")
	d.advanceClock(time.Minute)
	expect.Equal(t, "typed, and timers", []any{d.getInput(0), len(d.timers)}, []any{"first\r", 0})
}

func TestRunRefusesWhileUserHasDraft(t *testing.T) {
	d := startAtPrompt(t, markedShell, formatEndMark(0)+"$ ")
	d.pressKeys("x")
	expect.Equal(t, "reply", []string{d.describeRunReply(d.startRun("it")), d.getInput(0)}, []string{"busy", "x"})
}

func TestRunInProgramEndsAfterQuietTime(t *testing.T) {
	d := startAtPrompt(t, program.Reader{Kind: program.ProgramReader}, "In [1]: ")
	id := d.startRun("6*7")
	d.advanceClock(defaultQuietTime - 1)
	d.printOutput(0, "6*7\r\n42\r\nIn [2]: ")
	d.advanceClock(defaultQuietTime - 1)
	expect.Equal(t, "too soon", d.describeRunReply(id), "")
	d.advanceClock(1)
	expect.Equal(t, "reply", d.describeRunReply(id), `"42\n" null`)
}

func TestRunRepeatsCtrlCUntilPromptAppears(t *testing.T) {
	fish := markedShell
	fish.Name = "fish"
	d := startAtPrompt(t, fish, formatEndMark(0)+"> ")
	id := d.startRun("echo 'open")
	d.takeInput()
	d.printOutput(0, "echo 'open")
	d.update(effect.ReaderFound{Run: d.getRunID(0), Reader: fish})
	expect.Equal(t, "reply and input", []string{d.getReply(id), d.getInput(0)}, []string{"bad_request", "\x03"})
	d.printOutput(0, "\r\n  ") // fish missed the Ctrl-C during this redraw
	d.update(effect.ReaderFound{Run: d.getRunID(0), Reader: fish})
	expect.Equal(t, "after a blank line", d.getInput(0), "\x03\x03")
	d.printOutput(0, "^C\r\n> ")
	d.advanceClock(time.Minute)
	expect.Equal(t, "after a prompt", d.getInput(0), "\x03\x03")
}

func TestRunReadAndLogMatchOutputExactly(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		colsGenerator, rowsGenerator := rapid.IntRange(term.MinSize, 90), rapid.IntRange(term.MinSize, 30)
		config := newConfig(colsGenerator.Draw(t, "cols"), rowsGenerator.Draw(t, "rows"), "shell")
		config.Log, config.Headless = true, true
		config.Scrollback = rapid.SampledFrom([]int{0, 1, 10, 1000}).Draw(t, "scrollback")
		d := newDriver(t, config)
		d.quickEnter, d.reader = true, markedShell
		d.printOutput(0, formatEndMark(0)+"$ ")
		id := d.startRun("it")
		d.printOutput(0, "it"+outputMark)

		output, expected := termtest.JoinLines(termtest.Lines().Draw(t, "lines"))
		partialLine := rapid.SampledFrom([]string{"", "no\tnewline "}).Draw(t, "partialLine")
		chunkSize := rapid.IntRange(1+len(output)/50, 200+len(output)/5).Draw(t, "chunkSize")
		for chunk := range slices.Chunk([]byte(output+partialLine), chunkSize) {
			d.printOutput(0, string(chunk))
			if rapid.Bool().Draw(t, "resize") {
				cols, rows := colsGenerator.Draw(t, "cols"), rowsGenerator.Draw(t, "rows")
				reply := d.callVerb(fmt.Sprintf(`{"type":"resize","cols":%d,"rows":%d}`, cols, rows))
				expectContains(t, "resize", reply, "cols")
			}
		}
		d.printOutput(0, formatEndMark(0)+"$ \r\n")

		expect.Equal(t, "run", decodeReply[sockapi.RunResult](t, d.getReply(id)).Output, expected+partialLine)
		var log strings.Builder
		for _, logged := range findEffects[effect.WriteLog](d) {
			log.Write(logged.Text)
		}
		expect.Equal(t, "the log", log.String(), "$ it\n"+expected+partialLine+"$ \n")
		expect.Equal(t, "read", decodeReply[sockapi.ReadResult](t, d.callVerb(`{"type":"read"}`)).Text, log.String())
	})
}

func TestRunFailsForAlternateScreenOutput(t *testing.T) {
	d := startAtPrompt(t, markedShell, formatEndMark(0)+"$ ")
	id := d.startRun("it")
	d.printOutput(0, "it"+outputMark+"\x1b[?1049h"+strings.Repeat("row\r\n", 20)+formatEndMark(3))
	expect.Equal(t, "rows scrolled off", []any{d.getReply(id), *findLastError(d).ExitCode}, []any{"incomplete", 3})

	d = startAtPrompt(t, program.Reader{Kind: program.ProgramReader}, "\x1b[?1049h> ")
	id = d.startRun("it")
	d.printOutput(0, "it\r\nanswer\r\n> ")
	d.advanceClock(defaultQuietTime)
	expect.Equal(t, "a full-screen program", d.getReply(id), "incomplete")
}

func TestRunReturnsTextWithoutLineFeed(t *testing.T) {
	d := startAtPrompt(t, markedShell, formatEndMark(0)+"$ ")
	id := d.startRun("it")
	d.printOutput(0, "it"+outputMark+"\x1b[3;2Hone\x1b[4Htwo\x1b[5H"+formatEndMark(0))
	expect.Equal(t, "reply", d.describeRunReply(id), `" one\ntwo\n" 0`)
}
