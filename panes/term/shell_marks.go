package term

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"magmux/panes/grid"
)

// The shells that magmux starts mark their commands with OSC 133, and tag each mark with the option aid=magmuxPID.
// Marks from any other source, such as a remote shell or a printed file, do not affect command tracking.

// Shell is the state of the pane's shell, as reported by its marks.
type Shell struct {
	// id is empty until the first mark.
	id string
	// Running is set from the start of a command until its end.
	Running bool
	// OmitsStartMarks is set if the shell marks only the ends of commands.
	OmitsStartMarks bool
	status          string
}

// HasIntegration reports whether the shell has sent a mark.
func (s Shell) HasIntegration() bool { return s.id != "" }

// A Command tracks one line of input from when it is typed.
type Command struct {
	// Started, Continued and Ended are set by the marks for its output, a continuation prompt and its end.
	Started, Continued, Ended bool
	// Rejected is set if the shell rejected the input and left it in the line editor.
	Rejected bool
	// Status is the shell's exit status at the end. If no command ran it is an earlier one's, unless StatusChanged.
	Status        *int
	StatusChanged bool
	// Output is captured at the end mark, before the prompt can scroll or erase any of it.
	Output Output

	// since is the last line before the output if isPastEcho is set, and otherwise before the echo.
	since      int
	isPastEcho bool
	// hasLostRows is set if the command ended on the alternate screen after rows had scrolled off it.
	hasLostRows bool
}

// Output is a range of a program's output.
type Output struct {
	// Text holds the complete lines, followed by the open line.
	Text string
	// Err is the reason why Text is incomplete, or nil.
	Err error
	// LostCount is the number of missing lines, or 1 if that number is unknown.
	LostCount int
	// Cursor is the number of the last line.
	Cursor int
	// HasEcho is set if Text starts with the input's echo, if there was one.
	HasEcho bool
}

// The values of Output.Err.
var (
	ErrTooLong         = fmt.Errorf("it is longer than %d MiB", MaxOutputBytes>>20)
	ErrAlternateScreen = errors.New("it is on the alternate screen, which only capture can read")
)

// Shell returns the state of the pane's shell.
func (t *Terminal) Shell() Shell { return t.shell }

// ResetShell clears the shell state, for a shell that no longer prints marks.
func (t *Terminal) ResetShell() { t.shell = Shell{} }

// TrackCommand returns a Command that is updated until it ends, or until the next call.
func (t *Terminal) TrackCommand() *Command {
	t.endUnterminatedLines()
	t.command = &Command{since: t.lineCount}
	t.history.Reserve(t.lineCount, MaxOutputBytes+MaxOutputBytes/8) // the archive also counts its own overhead
	return t.command
}

// UntrackCommand stops updating the tracked Command, and releases the archive space reserved for its output.
func (t *Terminal) UntrackCommand() {
	t.command = nil
	t.history.Reserve(0, 0)
}

// RecordShellPrompt must be called when a shell reads a line. If a program has left the alternate screen active, output
// on it is a sequence of lines from now on, starting with the text on the screen.
func (t *Terminal) RecordShellPrompt() {
	if t.HasLines() {
		t.endUnterminatedLines()
		return
	}
	t.isShellOnAlternate = true
	if t.command != nil && t.hasAlternateScrolled {
		t.command.hasLostRows = true
	}
	hasText := false
	for y := range t.rows {
		isBlank := t.screen.Row(y).IsBlank()
		hasText = hasText || !isBlank
		if y < t.y && hasText || y > t.y && !isBlank {
			t.endDrawnLine(y)
		}
	}
	t.stopRecording()
}

// GetCommandOutput returns the output of c: all of it if c has ended, and otherwise the output so far.
func (t *Terminal) GetCommandOutput(c *Command) Output {
	if c.Ended {
		return c.Output
	}
	text, lostCount := t.GetLinesAfter(min(c.since, t.lineCount))
	openLine, isWhole := t.getOpenLine()
	output := Output{Cursor: t.lineCount, HasEcho: !c.isPastEcho}
	switch {
	case lostCount > 0 || !isWhole || len(text)+len(openLine) > MaxOutputBytes:
		output.Err = ErrTooLong
	case c.hasLostRows || !t.HasLines():
		output.Err = ErrAlternateScreen
	}
	if output.Err != nil {
		output.LostCount = max(1, lostCount)
		output.HasEcho = output.HasEcho && lostCount == 0
	}
	output.Text = string(text) + string(openLine)
	return output
}

// commandBounds is the line range of the output of the shell's latest command, whether or not it was tracked.
type commandBounds struct {
	// start and end are line cursors. previousEnd is the previous command's end. start is -1 if it was not marked.
	previousEnd, start, end int
	// partialLine is the line that was open at the end.
	partialLine string
}

func (t *Terminal) recordCommandBounds(markKind string) {
	bounds := &t.taps.lastCommand
	switch {
	case markKind == "C":
		*bounds = commandBounds{previousEnd: bounds.end, start: t.lineCount, end: bounds.end}
	case markKind == "D" && t.shell.Running:
		bounds.end = t.lineCount
		bounds.partialLine, _ = t.GetPartialLine()
	case markKind == "D" && t.lineCount > bounds.end: // zsh marks each end twice
		*bounds = commandBounds{previousEnd: bounds.end, start: -1, end: t.lineCount}
		bounds.partialLine, _ = t.GetPartialLine()
	}
}

// GetOutputAfter returns the lines after since, for an untracked command typed that was entered at that line. If the
// shell sends marks, the echo and the next prompt are excluded.
func (t *Terminal) GetOutputAfter(since int, typed string) Output {
	bounds := &t.taps.lastCommand
	output := Output{Cursor: t.lineCount, HasEcho: true}
	hasEnded := !t.shell.Running && bounds.end > since
	if hasEnded && bounds.previousEnd <= since && since < bounds.start {
		since, output.HasEcho = bounds.start, false
	}
	text, lostCount := t.GetLinesAfter(since)
	if hasEnded {
		prompt, _ := t.GetLinesAfter(bounds.end)
		text = append(bytes.TrimSuffix(text, prompt), bounds.partialLine...)
	} else {
		text = append(text, t.getOutputBeforePrompt(text, typed)...)
	}
	output.Text, output.LostCount = string(text), lostCount
	if lostCount > 0 {
		output.Err, output.HasEcho = ErrTooLong, false
	}
	return output
}

// getOutputBeforePrompt returns the open line without its trailing prompt. The prompt is the text before the echo of
// typed in the first of lines. If the open line does not end with it, the whole open line counts as a prompt.
func (t *Terminal) getOutputBeforePrompt(lines []byte, typed string) string {
	echo, _, _ := bytes.Cut(lines, []byte{'\n'})
	typed, _, _ = strings.Cut(typed, "\n")
	promptEnd := bytes.LastIndex(echo, []byte(typed))
	if promptEnd < 0 {
		return ""
	}
	partialLine, _ := t.GetPartialLine()
	prompt := string(grid.TrimSpaces(echo[:promptEnd], 0))
	output, hasPrompt := strings.CutSuffix(strings.TrimRight(partialLine, " "), prompt)
	if !hasPrompt {
		return ""
	}
	return TrimPartialLineMarker(output)
}

// TrimPartialLineMarker removes the marker and padding that zsh and fish print after output with no final newline.
func TrimPartialLineMarker(text string) string {
	trimmed := strings.TrimRight(text, " ")
	marker, size := utf8.DecodeLastRuneInString(trimmed)
	if len(text)-len(trimmed) < 2 || !strings.ContainsRune(partialLineMarkers, marker) {
		return text
	}
	return trimmed[:len(trimmed)-size]
}

// ContainsEcho reports whether line contains the echo of typed, after any prompt.
func ContainsEcho(line, typed string) bool {
	return strings.Contains(strings.ReplaceAll(line, " ", ""), getEchoPrefix(typed))
}

// StartsWithEcho reports whether line starts with typed.
func StartsWithEcho(line, typed string) bool {
	return strings.HasPrefix(strings.ReplaceAll(line, " ", ""), getEchoPrefix(typed))
}

// getEchoPrefix returns typed without spaces, up to the first character that a line editor may show in another form.
func getEchoPrefix(typed string) string {
	if end := strings.IndexFunc(typed, func(r rune) bool { return r < ' ' || r > '~' }); end >= 0 {
		typed = typed[:end]
	}
	return strings.ReplaceAll(typed, " ", "")
}

// handleLineEditorExit handles the reset of bracketed paste, which signals that a line editor has accepted a line.
func (t *Terminal) handleLineEditorExit() {
	if c := t.command; c != nil && !c.isPastEcho {
		c.since, c.isPastEcho = t.lineCount, true
		if t.OpenLine() != "" {
			c.since++
		}
	}
}

func (t *Terminal) handleShellMark(args string) {
	fields := strings.Split(args, ";")
	if fields[0] == "A" || fields[0] == "D" {
		t.emitCoalesced(Event{Kind: PromptEvent, Text: args})
	}
	i := slices.IndexFunc(fields, func(field string) bool { return strings.HasPrefix(field, "aid=magmux") })
	if i < 1 || t.shell.HasIntegration() && fields[i] != t.shell.id {
		return
	}
	// Deferred, because the command's output may be on the alternate screen and must be read first.
	defer t.trackShellModes(fields[0], t.shell.Running || t.shell.OmitsStartMarks)
	switch fields[0] {
	case "C":
		t.endUnterminatedLines()
	case "D":
		t.RecordShellPrompt()
	}
	t.recordCommandBounds(fields[0])
	c := t.command
	if c == nil {
		c = &Command{Ended: true}
	}
	t.shell.id = fields[i]
	t.shell.Running = fields[0] == "C"
	switch fields[0] {
	case "A":
		c.Continued = true
	case "C":
		c.Continued = false
		if !c.Started {
			c.Started, c.since, c.isPastEcho = true, t.lineCount, true
		}
		t.recorder.inputLineCount = 0
	case "D":
		if code, err := strconv.Atoi(fields[1]); err == nil {
			c.Status = &code
			c.StatusChanged = fields[1] != t.shell.status
		}
		c.Output = t.GetCommandOutput(c)
		c.Ended, c.Rejected = true, slices.Contains(fields, "kept=1")
		t.UntrackCommand()
		t.shell.status, t.shell.OmitsStartMarks = fields[1], slices.Contains(fields, "starts=0")
	}
}
