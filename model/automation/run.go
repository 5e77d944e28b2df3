package automation

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"magmux/model/command"
	"magmux/panes/agent"
	"magmux/panes/program"
	"magmux/panes/term"
	"magmux/sockapi"
	"magmux/sockapi/sanitize"
)

// A runCondition types a command once a program is reading, and detects its end by the best available evidence:
//
//   - in a shell with our integration, by its mark;
//   - in another shell, when the system reports that it reads a line again;
//   - in any other program, by a period without output.
//
// The runs of a pane are among its waits, in order, and only the first is in progress.
type runCondition struct {
	// remaining is the text that has not been typed yet, and entry what was typed last. A shell without
	// bracketed paste gets one line at a time, or a command would read the lines after it.
	remaining, entry     string
	isForced, allowsLoss bool
	quiet                quietCondition

	phase runPhase
	// reader is the program that took entry, and prompt is the line that it was showing.
	reader   program.Reader
	hasMarks bool
	prompt   string
	command  *term.Command
	// partialLine is prompt with its trailing spaces.
	partialLine string
	// isContinuation is set if entry continues a line that was not a whole command.
	isContinuation bool
	// outputWithPrompt is output from whose end a prompt, which is now being measured, has yet to be cut.
	outputWithPrompt *term.Output

	turn    agent.TurnID
	typedAt time.Time
	result  sockapi.RunResult
	// outputErr is the reason why result.Output is incomplete.
	outputErr error
}

type runPhase uint8

const (
	awaitingReader runPhase = iota
	typing
	executing
)

func (a *Automation) handleRun(c *command.Context, args *sockapi.RunArgs) (*sockapi.RunResult, error) {
	quietDuration, err := parseMilliseconds("quiet_ms", args.QuietMS, defaultQuietDuration)
	text := strings.TrimSuffix(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(args.Text), "\n")
	switch {
	case err != nil:
		return nil, err
	case strings.TrimSpace(text) == "":
		return nil, sockapi.BadRequest.Errorf("text is empty")
	case sanitize.RemoveControlCharacters(text) != text:
		return nil, sockapi.BadRequest.Errorf("text has a control character: use send to press keys")
	}
	p := a.attachState(c.Pane)
	if active, _ := p.findActiveRun(); active == nil {
		p.findReader()
	}
	return nil, a.startWait(c.Origin, args.TimeoutArgs, &runCondition{
		remaining: text, isForced: args.Force, allowsLoss: args.AllowLoss,
		quiet: quietCondition{duration: quietDuration}, result: sockapi.RunResult{Pane: p.ID},
	}, p.ID)
}

func (s *paneState) findActiveRun() (*runCondition, *wait) {
	for _, w := range s.waits {
		if condition, isRun := w.condition.(*runCondition); isRun {
			return condition, w
		}
	}
	return nil, nil
}

func (c *runCondition) isShell() bool { return c.reader.Kind == program.ShellReader }

func (c *runCondition) check(w *wait, p pane) {
	switch active, _ := p.findActiveRun(); {
	case active != c || p.Closed():
	case c.phase == executing && c.command.Ended && !c.command.Rejected:
		c.handleMarkedEnd(w, p)
	case c.phase == executing && p.Exited && c.remaining == "":
		c.appendOutput(p.Term.GetCommandOutput(c.command))
		if c.hasMarks {
			c.result.ExitCode = new(p.ExitCode)
		}
		c.advance(w, p)
	case c.phase != executing || c.isShell():
		p.findReaderSoon()
	case c.quiet.isMet(w, p):
		printed := p.Term.GetCommandOutput(c.command)
		printed.Text = trimProgramPrompt(printed.Text, c.prompt)
		c.appendOutput(printed)
		c.advance(w, p)
	}
}

// handleReader follows effect.ReaderFound, when no input is on its way to p.
func (c *runCondition) handleReader(w *wait, p pane, reader program.Reader) {
	if reader.Kind == program.NoReader {
		return
	}
	shell := p.Term.Shell()
	hasMarks := reader.HasIntegration && shell.HasIntegration()
	if reader.Kind == program.ShellReader && !hasMarks {
		p.Term.RecordShellPrompt()
	}
	line := p.Term.OpenLine()
	switch {
	case reader.Kind == program.ProgramReader:
	case reader.IsUncertain && c.phase == executing && c.quiet.getRemaining(p) > 0:
		return // it may have read the line, and not yet acted on it
	case hasMarks && shell.Running && line != "" && line == p.shell.lastPromptLine:
		p.Term.ResetShell() // something has removed its hooks
		hasMarks = false
	case hasMarks && shell.Running, reader.IsUncertain && !hasMarks && line == "":
		return // the command itself is reading input
	}
	switch {
	case c.phase == awaitingReader:
		c.reader, c.hasMarks, c.prompt = reader, hasMarks, line
		c.typeNextEntry(w, p)
	case c.phase == executing && c.command.Rejected: // only now would the shell act on Ctrl-C
		c.handleMarkedEnd(w, p)
	case c.phase == executing && reader.Kind == program.ShellReader:
		c.handleUnmarkedEnd(w, p, reader, hasMarks && c.hasMarks)
	}
}

func (c *runCondition) typeNextEntry(w *wait, p pane) {
	if c.command == nil {
		c.typedAt = p.now()
	}
	if c.isShell() && !c.isContinuation {
		p.shell.recordPrompt(c.prompt, p.Term.LineCount())
	}
	c.entry, c.remaining = c.remaining, ""
	if c.isShell() {
		c.entry = strings.TrimRight(c.entry, "\n") // in other programs an empty line may end a block
	}
	text := c.entry
	if c.isShell() && !p.Term.InputModes().BracketedPaste {
		c.entry, c.remaining, _ = strings.Cut(c.entry, "\n")
		text = strings.ReplaceAll(c.entry, "\t", "\x16\t") // without Ctrl-V, Tab would complete
	}
	c.sendLine(w, p, text, c.isForced)
}

func (c *runCondition) sendLine(w *wait, p pane, text string, isForced bool) {
	c.partialLine, _ = p.Term.GetPartialLine()
	c.phase, c.command = typing, p.Term.TrackCommand()
	p.sendForWait(w, text, isForced)
}

func (c *runCondition) handleSent(w *wait, p pane, result *sockapi.SendResult) {
	c.phase, c.quiet.since = executing, p.now()
	if result.Turn != 0 {
		c.turn = agent.TurnID(result.Turn)
		p.Agent.SetTurnHeld(c.turn, true)
	}
	if c.isShell() {
		p.findReaderSoon()
	} else {
		c.quiet.isMet(w, p)
	}
}

func (c *runCondition) handleMarkedEnd(w *wait, p pane) {
	ended, printed := c.command, c.command.Output
	if ended.Rejected {
		printed = trimBeforeFishError(printed)
		c.remaining = ""
		p.startClearingLine()
	}
	output := c.appendOutput(printed)
	switch {
	case !c.hasMarks: // the mark is for the command that started the reader, which has now exited
		c.result.ExitCode = nil
	case output == "" && !c.isContinuation && hasOnlyComments(c.entry):
	case ended.Started, ended.StatusChanged, isSyntaxError(output), c.lacksEcho(printed),
		p.Term.Shell().OmitsStartMarks && !isHistoryError(strings.TrimSpace(output)):
		c.result.ExitCode = ended.Status
	default:
		c.result.ExitCode = nil
	}
	c.isContinuation = false
	c.advance(w, p)
}

// handleUnmarkedEnd follows a shell that reads a new line without having marked the end of a command.
func (c *runCondition) handleUnmarkedEnd(w *wait, p pane, reader program.Reader, hasMarks bool) {
	printed, line := p.Term.GetCommandOutput(c.command), p.Term.OpenLine()
	firstLine, _, _ := strings.Cut(c.trimEcho(printed), "\n")
	isRejected := hasMarks && !c.command.Continued && isHistoryError(firstLine)
	if hasMarks && !isRejected && !c.command.Continued && p.Term.Shell().OmitsStartMarks {
		return // this cannot be distinguished from a command that is reading input
	}
	c.result.ExitCode = nil
	isSecondaryPrompt := isContinuationPrompt(reader.Name, line) && line != p.shell.lastPromptLine
	c.isContinuation = !isRejected && (hasMarks || isSecondaryPrompt)
	isSamePrompt := reader.PID == c.reader.PID && endsWithPrompt(printed.Text, p.shell.prompt, c.entry)
	switch {
	case isRejected: // bash prompts again, and runs no hook
		c.appendOutput(term.Output{Text: firstLine + "\n", Cursor: printed.Cursor})
	case c.isContinuation && c.remaining == "":
		p.startClearingLine()
		p.Agent.RecordKey(p.now(), "ctrl+c")
		c.endTurn(p)
		p.automation.failWait(w, sockapi.BadRequest.Errorf(
			"text is incomplete, so the shell in pane %d was sent Ctrl-C: close any open quote or block", p.ID))
		return
	case c.isContinuation:
	case c.outputWithPrompt != nil:
		p.shell.prompt = strings.TrimRight(c.trimEcho(printed), " ")
		if p.shell.prompt != "" {
			*c.outputWithPrompt = trimShellPrompt(*c.outputWithPrompt, reader.Name, p.shell.prompt)
		}
		c.appendOutput(*c.outputWithPrompt)
		c.result.Cursor = sockapi.Cursor(printed.Cursor)
	case c.remaining != "" || p.HasDraft(p.now()) || isSamePrompt:
		c.appendOutput(trimShellPrompt(printed, reader.Name, p.shell.prompt))
	default:
		// The screen does not show where this prompt starts, but an empty line yields a prompt and nothing else.
		printed.Text, printed.HasEcho = c.trimEcho(printed), false
		c.reader.EchoDisabled, c.prompt, c.outputWithPrompt = reader.EchoDisabled, line, &printed
		c.sendLine(w, p, "", false)
		return
	}
	c.advance(w, p)
}

// appendOutput adds the output of one entry to the result, and returns that output.
func (c *runCondition) appendOutput(printed term.Output) string {
	output := c.trimEcho(printed)
	if c.reader.Kind == program.ProgramReader && printed.HasEcho {
		output = removeEchoedLines(printed.Text, c.entry)
	}
	c.outputErr = cmp.Or(c.outputErr, printed.Err)
	if c.result.Output != "" && len(c.result.Output)+len(output) > term.MaxOutputBytes {
		c.result.Omitted += max(1, strings.Count(c.result.Output, "\n"))
		c.result.Output, c.outputErr = "", term.ErrTooLong
	}
	c.result.Output += output
	c.result.Omitted += printed.LostCount
	c.result.Cursor = sockapi.Cursor(printed.Cursor)
	return output
}

// advance continues with the next entry, or replies and lets the next run start.
func (c *runCondition) advance(w *wait, p pane) {
	c.phase = awaitingReader
	if c.remaining == "" {
		p.Term.UntrackCommand()
		c.result.DurationMS = p.now().Sub(c.typedAt).Milliseconds()
		if c.outputErr == nil || c.allowsLoss {
			p.automation.resolveWait(w, &c.result)
		} else if p.automation.removeWait(w) {
			p.session.Reply(w.origin, nil, newIncompleteOutputError(c.outputErr, c.result.ExitCode))
		}
		c.endTurn(p)
	}
	p.findReader()
}

// newIncompleteOutputError is the error for a command that ran. exitCode is nil if its status is unknown.
func newIncompleteOutputError(cause error, exitCode *int) error {
	status := "an unknown status"
	if exitCode != nil {
		status = fmt.Sprint("status ", *exitCode)
	}
	message := fmt.Sprintf("the command ended with %s, but its output cannot be returned: %v", status, cause)
	return &sockapi.Error{Code: sockapi.Incomplete, Message: message, ExitCode: exitCode}
}

func (c *runCondition) endTurn(p pane) {
	p.Agent.EndHeldTurn(p.now(), c.turn, c.result.Output, c.outputErr == nil)
	p.publishTrackerUpdate()
}

// handleFailure lets a command that was typed continue. Text that was not typed never will be.
func (c *runCondition) handleFailure(p pane, err *sockapi.Error) {
	if c.command == nil && err.Code == sockapi.Timeout {
		err.Message += "; the command was not typed"
	}
	if c.command != nil && !p.Closed() {
		switch {
		case !c.isShell():
			err.Turn = int(c.turn)
			p.Term.UntrackCommand()
		case c.hasMarks:
			err.Turn = int(c.turn)
			p.shell.addDetachedCommand(&p.Agent, c.turn, c.command)
		default: // its turn will end on silence, which is not the end of the command
			p.Term.UntrackCommand()
		}
		p.Agent.SetTurnHeld(c.turn, false)
		p.publishTrackerUpdate()
	}
	p.findReader()
}
