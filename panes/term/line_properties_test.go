package term

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"magmux/panes/term/termtest"
	"magmux/sockapi/expect"
)

func TestEveryReaderGetsExactlyWhatWasPrinted(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		lines := termtest.Lines().Draw(t, "lines")
		output, expected := termtest.JoinLines(lines)
		options := Options{Cols: colsGenerator.Draw(t, "cols"), Rows: rowsGenerator.Draw(t, "rows")}
		options.Scrollback = rapid.SampledFrom([]int{0, 1, 7, 1000}).Draw(t, "scrollback")
		term := New(&sharedParser, options)
		term.StartLog()
		term.SetWatching(true)
		command := term.TrackCommand()
		var polled, logged, watched []byte
		chunkSize := rapid.IntRange(1+len(output)/200, 400+len(output)/10).Draw(t, "chunkSize")
		for chunk := range slices.Chunk([]byte(output), chunkSize) {
			since := term.LineCount()
			term.Write(chunk)
			if rapid.IntRange(0, 3).Draw(t, "resize") == 0 {
				term.Resize(colsGenerator.Draw(t, "cols"), rowsGenerator.Draw(t, "rows"))
			}
			text, lostCount := term.GetLinesAfter(since)
			expect.Equal(t, "lost lines", lostCount, 0)
			polled, logged = append(polled, text...), append(logged, term.TakeLog()...)
			watched = append(watched, term.TakeChangedLines(nil)...)
		}
		expect.Equal(t, "the log", string(append(logged, term.FinishLog()...)), expected)
		expect.Equal(t, "the polled lines", string(polled), expected)
		expectedOutput := Output{Text: expected, Cursor: len(lines), HasEcho: true}
		expect.Equal(t, "the command's output", term.GetCommandOutput(command), expectedOutput)
		moved, _ := cloneBySnapshot(t, term, AllHistory, options.Scrollback).GetLinesAfter(0)
		expect.Equal(t, "the lines of a moved pane", string(moved), expected)
		watchedLines := strings.Split(string(watched), "\n")
		for _, line := range lines {
			isWatched := line.Expected == "" || slices.Contains(watchedLines, line.Expected)
			expect.Equal(t, "watched "+line.Expected, isWatched, true)
		}
	})
}

func TestChunkBoundariesNeverChangeTheLines(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		output := termtest.Noise().Draw(t, "output") + termtest.Noise().Draw(t, "output")
		options := Options{Cols: colsGenerator.Draw(t, "cols"), Rows: rowsGenerator.Draw(t, "rows"), Scrollback: 3}
		var results []string
		for _, chunkSize := range []int{len(output) + 1, rapid.IntRange(1, 9).Draw(t, "chunkSize")} {
			term := New(&sharedParser, options)
			term.StartLog()
			term.SetWatching(true)
			writeInChunks(term, output, chunkSize)
			text, _ := term.GetWatchedLines(0)
			results = append(results, string(text)+string(term.GetScreenLines())+string(term.FinishLog()))
		}
		expect.Equal(t, "the lines and the log", results[1], results[0])
	})
}
