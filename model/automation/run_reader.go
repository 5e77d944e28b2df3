package automation

import (
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"

	"magmux/model/effect"
	"magmux/panes/input"
	"magmux/panes/program"
)

// A shell does not signal that it has started to read, so the system is polled while
// a run is pending: soon after any output, and with exponential backoff in silence.
const (
	minReaderPollDelay = 2 * time.Millisecond
	maxReaderPollDelay = time.Second
)

// A Ctrl-C is followed by up to clearingPollCount polls, enough for a slow shell. Each further
// Ctrl-C uses up interruptPollCost more, so that a shell with an empty prompt gets only a few.
const clearingPollCount, interruptPollCost = 24, 5

// shellState is what the runs of a pane have learned about its shell.
type shellState struct {
	// pollAt is when the timer for the next poll fires, and pollDelay is the delay after that one.
	pollAt    time.Time
	pollDelay time.Duration
	// lastPromptLine is the line on which a command was last typed.
	// prompt is a whole prompt, including any lines above that one, if it has been measured.
	lastPromptLine, prompt string
	// clearingPollsLeft counts the polls that may follow the Ctrl-C which was sent after line interruptedLine.
	clearingPollsLeft, interruptedLine int
	detachedCommands                   []detachedCommand
}

// recordPrompt need not measure a prompt that has no lines above it.
func (s *shellState) recordPrompt(line string, precedingLineCount int) {
	s.lastPromptLine = line
	if precedingLineCount == 0 {
		s.prompt = line
	}
}

// findReader polls at once, and resets the backoff.
func (p pane) findReader() {
	p.shell.pollDelay = minReaderPollDelay
	if p.Running() && !p.session.IsEnding() {
		p.session.Emit(effect.FindReader{Run: p.Run})
	}
}

// findReaderSoon resets the backoff. It keeps a timer that is about to fire, so that a flood sets few.
func (p pane) findReaderSoon() {
	s := &p.shell
	s.pollDelay = minReaderPollDelay
	if p.Running() && (!s.pollAt.After(p.now()) || s.pollAt.Sub(p.now()) > minReaderPollDelay) {
		p.scheduleReaderPoll()
	}
}

func (p pane) scheduleReaderPoll() {
	s := &p.shell
	p.setTimer(s.pollDelay, readerPollDue)
	s.pollAt = p.now().Add(s.pollDelay)
	s.pollDelay = min(2*s.pollDelay, maxReaderPollDelay)
}

// needsReader is false with no pending run, and for one that only waits for silence.
func (p pane) needsReader() bool {
	run, _ := p.findActiveRun()
	isAwaited := run != nil && (run.phase == awaitingReader || run.isShell())
	return p.Running() && (p.shell.clearingPollsLeft > 0 || isAwaited)
}

func (p pane) pollReader() {
	if p.needsReader() {
		p.session.Emit(effect.FindReader{Run: p.Run})
	}
}

func (p pane) handleReaderFound(reader program.Reader) {
	if !p.needsReader() {
		return
	}
	if reader.Kind == program.NoReader && p.Agent.Status().IsPresent() && p.Agent.PID() != 0 {
		reader.Kind = program.ProgramReader // the gate decides when an agent can take text
	}
	// A send that is in progress already has input for that reader.
	if run, w := p.findActiveRun(); !p.continueClearingLine(reader) && run != nil && len(p.sends.items) == 0 {
		run.handleReader(w, p, reader)
	}
	if p.needsReader() {
		p.scheduleReaderPoll()
	}
}

// startClearingLine makes a shell discard a command that it cannot run, to which the next would be appended.
func (p pane) startClearingLine() {
	p.shell.clearingPollsLeft = clearingPollCount
	p.sendInterrupt()
}

// continueClearingLine sends Ctrl-C again until a prompt on a new line shows that it took effect. fish ignores
// one that arrives during a redraw, and that redraw may itself open a blank line for the rest of the command.
func (p pane) continueClearingLine(reader program.Reader) (isClearing bool) {
	s := &p.shell
	if s.clearingPollsLeft == 0 || len(p.sends.items) > 0 ||
		p.Term.LineCount() != s.interruptedLine && strings.TrimSpace(p.Term.OpenLine()) != "" {
		s.clearingPollsLeft = 0
		return false
	}
	s.clearingPollsLeft--
	if reader.Kind == program.ShellReader {
		s.clearingPollsLeft = max(0, s.clearingPollsLeft-interruptPollCost)
		p.sendInterrupt()
	}
	return true
}

// sendInterrupt sends Ctrl-C, unless that would discard the user's draft.
func (p pane) sendInterrupt() {
	p.shell.interruptedLine = p.Term.LineCount()
	if !p.HasDraft(p.now()) {
		key := tea.KeyPressMsg{Code: 'c', Mod: tea.ModCtrl}
		p.session.Write(p.Pane, program.SourceUser, input.AppendKey(nil, key, p.Term.InputModes()))
	}
}
