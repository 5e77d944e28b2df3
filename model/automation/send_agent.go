package automation

import (
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"magmux/model/session"
	"magmux/panes/agent"
	"magmux/panes/input"
)

const (
	// maxErasureCount limits the key sequences that empty an input box.
	maxErasureCount = 200
	// maxUnsubmittedSize limits the text that is kept for a later Enter.
	maxUnsubmittedSize = 1 << 20
)

// hasTranscriptConflict reports whether the Enter for a driver's text must wait,
// until another pane that was just given the same text has found its own transcript by it.
func (p pane) hasTranscriptConflict() bool {
	text := p.sends.unsubmitted.String()
	return text != "" && slices.ContainsFunc(p.session.OpenPanes(), func(other *session.Pane) bool {
		return other != p.Pane && other.Running() && other.Agent.HasTranscriptConflict(p.now(), &p.Agent, text)
	})
}

// encodeResidualErasure returns the keys that remove residual text from an agent's input box, or nil if there is none.
// Ctrl-U erases at most a row, Backspace the line break before it, and Ctrl-K the text after the cursor: Codex puts an
// unknown command there, and opencode's Ctrl-U moves to the start of the row above. None affects an empty box.
func (p pane) encodeResidualErasure(modes input.Modes) (keys []byte) {
	text, found := p.Agent.TakeResidualInput(p.now())
	if !found {
		return nil
	}
	cols, _ := p.Term.Size()
	for range min(maxErasureCount, 2+strings.Count(text, "\n")+2*len(text)/cols) {
		keys = input.AppendKey(keys, tea.KeyPressMsg{Code: 'u', Mod: tea.ModCtrl}, modes)
		keys = input.AppendKey(keys, tea.KeyPressMsg{Code: tea.KeyBackspace}, modes)
		keys = input.AppendKey(keys, tea.KeyPressMsg{Code: 'k', Mod: tea.ModCtrl}, modes)
	}
	return keys
}

// recordSentText records text that a driver has typed, and that its next Enter submits.
func (p pane) recordSentText(text string) {
	p.Agent.RecordTypedText(p.now(), text)
	if p.sends.unsubmitted.Len() > maxUnsubmittedSize {
		p.sends.unsubmitted.Reset()
	}
	p.sends.unsubmitted.WriteString(text)
}

// recordSentKeys records a driver's keys, and links s to the turn that an Enter among them starts.
func (p pane) recordSentKeys(s *send, keys []tea.KeyPressMsg) {
	now := p.now()
	for _, key := range keys {
		name := input.FormatKey(key.Key())
		p.Agent.RecordKey(now, name)
		isBlocked := p.Agent.Status() == agent.Blocked
		switch {
		case name == "enter" && (p.sends.unsubmitted.Len() > 0 || isBlocked):
			s.result.Turn = int(p.Agent.SubmitPrompt(now, p.sends.unsubmitted.String()))
		case name == "enter":
			p.Agent.RecordEnter(now, p.HasDraft(now))
		case isBlocked:
			s.result.Turn = int(p.Agent.GetBlockedTurnID())
			p.abandonUnsubmittedText() // the driver is answering the dialog, so its next Enter is for that
		}
		if name == "enter" || name == "ctrl+c" || name == "ctrl+u" {
			p.sends.unsubmitted.Reset()
			if !isBlocked {
				p.ClearDraft()
			}
		}
	}
}

// abandonUnsubmittedText has drivers' text erased before the next prompt, unless the user has typed after it.
func (p pane) abandonUnsubmittedText() {
	if p.sends.unsubmitted.Len() > 0 && !p.HasDraft(p.now()) {
		p.Agent.RecordUnsubmittedText(p.sends.unsubmitted.String())
	}
	p.sends.unsubmitted.Reset()
}
