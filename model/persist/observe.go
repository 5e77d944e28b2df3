package persist

import (
	"cmp"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/charmbracelet/x/ansi"

	"magmux/model/event"
	"magmux/model/saved"
	"magmux/model/session"
	"magmux/panes"
	"magmux/panes/program"
)

// An exit status does not distinguish a system shutdown from a requested exit, because a shell that traps the signal
// can exit with any status. So the submodel watches each pane's input for a command to exit.

// causeWindow is how long after input a change counts as its consequence.
const causeWindow = 5 * time.Second

// paneState is what the submodel has observed of a pane.
type paneState struct {
	// isJobDirectory is set if the saved directory is that of a job, which may die before its shell does.
	isJobDirectory bool
	// fallbackDirectory is where its shell had to start, because the saved directory no longer existed.
	fallbackDirectory string
	// isBusy is set while a program other than a shell's prompt is in the foreground.
	isBusy bool
	// hadAgent is set if an agent has been in the foreground since the last prompt.
	hadAgent bool
	// isPromptLow is set once the cursor is near the middle of the pane, where an offer is drawn at first.
	isPromptLow bool
	// isExitClassified is set once classifyExits has handled the exit of the current process.
	isExitClassified bool

	// line is the end of the line that is being typed.
	line                     []byte
	inputAt, exitRequestedAt time.Time
}

func (p *Persist) observePane(pane *session.Pane, e event.Event) {
	state, now := p.states.GetOrCreate(pane.ID), p.session.Now()
	previous := pane.Persisted
	switch e := e.(type) {
	case event.UserTyped:
		state.recordInput(e.Data, now)
	case event.SendWritten:
		end := string(e.Data[max(0, len(e.Data)-session.RecordedInputSize):])
		end = strings.Replace(strings.TrimSuffix(end, ansi.BracketedPasteEnd), ansi.BracketedPasteStart, "", 1)
		state.recordInput([]byte(end), now)
	case event.ProcessInspected:
		if e.HasJob && pane.Running() {
			p.recordJob(pane, state, e.IsAtPrompt)
		}
		p.recordAgent(pane, state)
	case event.TranscriptUpdated:
		p.recordAgent(pane, state)
	}
	if pane.Persisted != previous {
		p.session.MarkStructureChanged()
	}
}

// recordInput takes the input of the user or of a driver, in the legacy key encoding.
func (s *paneState) recordInput(data []byte, now time.Time) {
	s.inputAt = now
	for _, b := range data {
		var isExitRequest bool
		switch b {
		case '\r', '\n':
			isExitRequest = isExitCommand(string(s.line))
			s.line = s.line[:0]
		case ansi.EOT, ansi.ETX, ansi.NAK, ansi.SUB:
			isExitRequest = b == ansi.EOT || b == ansi.ETX && s.hadAgent
			s.line = s.line[:0]
		case ansi.DEL:
			s.line = s.line[:max(0, len(s.line)-1)]
		default:
			s.line = append(slices.Delete(s.line, 0, max(0, len(s.line)+1-session.RecordedInputSize)), b)
		}
		if isExitRequest {
			s.exitRequestedAt = now
		}
	}
}

// isExitCommand reports whether line ends in a command to leave a shell or an agent. Agents complete a prefix.
func isExitCommand(line string) bool {
	words := strings.Fields(line[1+strings.LastIndexAny(line, ";&|"):])
	if len(words) == 0 || len(words) > 2 {
		return false
	}
	word := words[0]
	return word == "exit" || word == "logout" || word == "quit" ||
		len(word) > 1 && (strings.HasPrefix("/exit", word) || strings.HasPrefix("/quit", word))
}

// takeExitRequest reports whether the program in pane was just asked to exit. One request explains one exit.
func (s *paneState) takeExitRequest(pane *session.Pane, now time.Time) bool {
	wasRequested := now.Sub(s.exitRequestedAt) < causeWindow
	s.exitRequestedAt = time.Time{}
	// The status is unknown for any pane that has outlived its first session.
	return wasRequested && (!wasKilled(pane) || pane.ExitCode == program.UnknownStatus)
}

func wasKilled(pane *session.Pane) bool {
	signal := syscall.Signal(pane.ExitCode - 128)
	isTerminationSignal := signal == syscall.SIGHUP || signal == syscall.SIGTERM || signal == syscall.SIGKILL
	return pane.Exited && (pane.ExitCode < 0 || isTerminationSignal)
}

// classifyExits reports whether a saved pane has just exited without an exit command, and whether one has with it.
func (p *Persist) classifyExits() (hasUnexpectedExit, hasRequestedExit bool) {
	for _, id := range p.members {
		pane, state := p.session.FindPane(id), p.states.GetOrCreate(id)
		if state.isExitClassified == pane.Exited {
			continue
		}
		state.isExitClassified = pane.Exited
		if !pane.Exited {
			continue
		}
		if state.takeExitRequest(pane, p.session.Now()) {
			hasRequestedExit, pane.Persisted.Resume = true, nil
		} else if pane.Closed() || wasKilled(pane) {
			hasUnexpectedExit = true
		}
		state.hadAgent = false
	}
	return hasUnexpectedExit, hasRequestedExit
}

func (p *Persist) recordJob(pane *session.Pane, state *paneState, isAtPrompt bool) {
	_, rows := pane.Term.Size()
	state.isBusy, state.isPromptLow = !isAtPrompt, pane.Term.Cursor().Y > rows/4
	if getOffer(pane) != nil {
		p.session.Redraw()
	}
	now := p.session.Now()
	hasRecentCause := now.Sub(state.inputAt) < causeWindow || now.Sub(pane.StartedAt) < causeWindow
	if hasRecentCause || isAtPrompt && !state.isJobDirectory {
		state.recordDirectory(pane)
	}
}

// getWorkingDirectory returns "" if the process of pane has ended, or does not reveal its directory.
func getWorkingDirectory(pane *session.Pane) string {
	if !pane.Running() || pane.Foreground.PID == 0 {
		return ""
	}
	return filterDirectory(pane.Foreground.Dir)
}

func (s *paneState) recordDirectory(pane *session.Pane) {
	if directory := getWorkingDirectory(pane); directory != "" && directory != s.fallbackDirectory {
		s.isJobDirectory = s.isBusy && (s.isJobDirectory || directory != pane.Persisted.Dir)
		s.fallbackDirectory = ""
		pane.Persisted.Dir = directory
	}
}

// recordAgent keeps a resume command until its agent is asked to exit, or another agent has a conversation in pane.
func (p *Persist) recordAgent(pane *session.Pane, state *paneState) {
	if !pane.Running() {
		return
	}
	fields := &pane.Persisted
	if pane.Agent.PID() == 0 {
		// An agent that is the pane's own command is handled by classifyExits.
		if state.hadAgent && !state.isBusy && state.takeExitRequest(pane, p.session.Now()) && !fields.OffersResume {
			fields.Resume = nil
		}
		state.hadAgent = state.hadAgent && state.isBusy
		return
	}
	state.hadAgent = true
	argv, hasConversation := pane.Agent.ResumeCommand()
	fields.OffersResume = fields.OffersResume && !hasConversation
	keepsResume := fields.OffersResume ||
		fields.Resume != nil && pane.Agent.Adapter().IsResumeCommand(fields.Resume.Line)
	if !hasConversation && (keepsResume || pane.Kind == panes.Command) {
		return
	}
	if line := quoteForPrompt(argv); fields.Resume == nil || fields.Resume.Line != line {
		directory := cmp.Or(getWorkingDirectory(pane), fields.Dir, p.getStartDirectory(pane))
		fields.Resume = &saved.Command{Line: line, Dir: directory}
	}
}
