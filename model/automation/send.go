package automation

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"magmux/model/command"
	"magmux/model/effect"
	"magmux/model/event"
	"magmux/model/session"
	"magmux/panes/agent"
	"magmux/panes/input"
	"magmux/panes/program"
	"magmux/sockapi"
)

const (
	// stepDelay separates text from its Enter, which an agent would
	// otherwise read as part of a paste, and Esc from the key after it.
	stepDelay = 150 * time.Millisecond
	// maxQueuedSendBytes limits the sends that are queued for one pane, over all clients.
	maxQueuedSendBytes = 64 << 20
	maxSendKeyCount    = 10_000
)

// A sendQueue has the sends of one pane. Only the first is in progress, so they never interleave.
type sendQueue struct {
	items     []*send
	byteCount int
	// isHeld is set while the first send waits for the gate to admit it.
	isHeld bool
	// unsubmitted is the text that drivers have typed since the last Enter.
	unsubmitted strings.Builder
}

// A send is written in steps: its text, and then each group of keys.
type send struct {
	origin event.Origin
	// wait, if not 0, is the ask or run that gets the result.
	wait      waitID
	text      string
	keyGroups [][]tea.KeyPressMsg
	isForced  bool
	size      int
	// hasText stays set after the text is written. isForAgent is set if an agent was present when it was queued.
	hasText, isForAgent bool
	// hasDefaultEnter is set if its last key is an Enter that the caller did not name.
	hasDefaultEnter bool
	// deadline is when it fails if the gate still holds it, or zero.
	deadline time.Time
	// isHeldForStart is set if deadline is that for an agent which was starting.
	isHeldForStart bool
	result         sockapi.SendResult
}

// HasPendingSend reports whether any send is queued for the pane id.
func (a *Automation) HasPendingSend(id sockapi.PaneID) bool {
	state := a.states[id]
	return state != nil && len(state.sends.items) > 0
}

// IsSubmitting reports whether a driver's prompt is on its way to the agent in p.
func (a *Automation) IsSubmitting(p *session.Pane) bool {
	if !a.HasPendingSend(p.ID) || p.Agent.Status() == agent.Blocked {
		return false
	}
	s := a.states[p.ID].sends.items[0]
	return s.hasText && s.result.Enter && s.result.Turn == 0
}

func (a *Automation) handleSend(c *command.Context, args *sockapi.SendArgs) (*sockapi.SendResult, error) {
	s, err := newSend(c.Origin, args)
	if err != nil {
		return nil, sockapi.BadRequest.Errorf("%v", err)
	}
	a.attachState(c.Pane).queueSend(s)
	return nil, command.ErrReplyDeferred
}

func newSend(origin event.Origin, args *sockapi.SendArgs) (*send, error) {
	const overhead, keySize = 256, 64
	s := &send{origin: origin, isForced: args.Force}
	if args.Text != nil {
		s.text, s.result.Enter, s.hasDefaultEnter = *args.Text, true, args.Enter == nil
	}
	if args.Enter != nil {
		s.result.Enter = *args.Enter
	}
	if args.Text == nil && len(args.Keys) == 0 && !s.result.Enter {
		return nil, errors.New("give text, keys or enter")
	}
	if len(args.Keys) > maxSendKeyCount {
		return nil, fmt.Errorf("keys has more than %d entries", maxSendKeyCount)
	}
	var group []tea.KeyPressMsg
	for i, name := range args.Keys {
		key, err := input.ParseKey(name)
		if err != nil {
			return nil, fmt.Errorf("keys: %w", err)
		}
		group = append(group, key)
		if key.Code == tea.KeyEscape || i == len(args.Keys)-1 {
			s.keyGroups, group = append(s.keyGroups, group), nil
		}
	}
	if s.result.Enter {
		s.keyGroups = append(s.keyGroups, []tea.KeyPressMsg{{Code: tea.KeyEnter}})
	}
	s.hasText = s.text != ""
	s.result.Bytes = len(s.text)
	s.size = overhead + len(s.text) + keySize*len(args.Keys)
	return s, nil
}

// queueSend starts s once the sends before it have ended, or fails it at once.
func (p pane) queueSend(s *send) {
	queue := &p.sends
	err := cmp.Or(p.CheckRunning(), p.CheckNotMoving())
	if err == nil && queue.byteCount+s.size > maxQueuedSendBytes {
		err = sockapi.Busy.Errorf("pane %d has %d MiB of sends queued: try again later", p.ID, queue.byteCount>>20)
	}
	if err != nil {
		p.reportSend(s, err)
		return
	}
	s.result.Pane, s.isForAgent = p.ID, p.Agent.Status().IsPresent()
	p.session.Publish(event.SendQueued{Pane: p.ID})
	queue.byteCount += s.size
	queue.items = append(queue.items, s)
	if len(queue.items) == 1 {
		p.continueSends()
	}
}

// continueSends writes the next step, after finishing the sends that have none left.
func (p pane) continueSends() {
	for len(p.sends.items) > 0 {
		s := p.sends.items[0]
		if s.text == "" && len(s.keyGroups) == 0 {
			p.finishSend(nil)
			continue
		}
		isHeld, err := p.checkGate(s)
		switch {
		case err != nil:
			p.abandonSend(err)
			continue
		case isHeld:
			p.sends.isHeld = true
		case s.text == "" && p.hasTranscriptConflict():
			p.setTimer(stepDelay, sendStepDue)
		default:
			p.writeNextStep(s)
		}
		return
	}
	p.session.Publish(event.SendQueueEmptied{Pane: p.ID})
}

func (p pane) writeNextStep(s *send) {
	if !p.HasDraft(p.now()) {
		p.ClearDraft() // otherwise the echo of this step, by moving the cursor, would revive an emptied draft
	}
	write, isKeys := effect.Write{Run: p.Run, Source: program.SourceDriver}, s.text == ""
	if isKeys {
		write.Data = p.encodeKeyGroup(s)
	} else {
		write.Data, write.Terminator = p.encodeText(s)
	}
	write.AskReader = len(s.keyGroups) > 0 && !p.Agent.Status().IsPresent()
	if s.hasText {
		write.Reader = p.Agent.PID()
	}
	p.Term.RecordInput(write.Data)
	p.session.Emit(write)
	p.session.Publish(event.SendWritten{Pane: p.ID, Data: write.Data, IsKeys: isKeys})
	p.publishTrackerUpdate()
}

// encodeKeyGroup removes the first group of keys from s, and returns its bytes.
func (p pane) encodeKeyGroup(s *send) (data []byte) {
	isSubmit := s.hasText && s.result.Enter && len(s.keyGroups) == 1
	for _, key := range s.keyGroups[0] {
		if isSubmit && p.Agent.ShouldSubmitWithTab() {
			key = tea.KeyPressMsg{Code: tea.KeyTab}
		}
		data = input.AppendKey(data, key, p.Term.InputModes())
	}
	p.recordSentKeys(s, s.keyGroups[0])
	s.keyGroups = s.keyGroups[1:]
	return data
}

// encodeText removes the text from s and returns its bytes, with the sequence that must end an interrupted write.
// If the agent's input box has residual text, it first returns the keys that erase that.
func (p pane) encodeText(s *send) (data []byte, terminator string) {
	modes := p.Term.InputModes()
	if keys := p.encodeResidualErasure(modes); keys != nil {
		return keys, ""
	}
	needsBrackets := p.Agent.Status().IsPresent() || s.wait != 0 || strings.ContainsAny(s.text, "\r\n")
	modes.BracketedPaste = modes.BracketedPaste && needsBrackets
	if modes.BracketedPaste {
		terminator = ansi.BracketedPasteEnd
	}
	text := s.text
	s.text = ""
	p.recordSentText(text)
	p.stopHoldTimer(s) // its Enter has a timeout of its own
	if s.result.Enter {
		text = p.Agent.PrepareText(text)
	}
	return input.AppendPaste(nil, text, modes), terminator
}

func (p pane) handleDelivered(delivered effect.Delivered) {
	switch err := delivered.Err; {
	case len(p.sends.items) == 0:
	case errors.Is(err, program.ErrStalled):
		p.failSends(sockapi.Timeout.Errorf("cannot write to pane %d: %v", p.ID, err))
	case errors.Is(err, program.ErrClosed):
		p.failSends(sockapi.PaneDead.Errorf("cannot write to pane %d: %v", p.ID, err))
	case errors.Is(err, program.ErrNoReader):
		p.abandonSend(p.newAgentExitedError())
		p.Agent.HandleForegroundJob(p.now(), nil)
		p.publishTrackerUpdate()
		p.continueSends()
	case err != nil:
		p.abandonSend(sockapi.Busy.Errorf("cannot write to pane %d: %v", p.ID, err))
		p.continueSends()
	case p.sends.items[0].text != "" || len(p.sends.items[0].keyGroups) > 0 && !delivered.QuickEnter:
		p.setTimer(stepDelay, sendStepDue)
	default:
		p.continueSends()
	}
}

// abandonSend fails the first send, and gives up any text whose Enter it was to press.
func (p pane) abandonSend(err error) {
	if p.classifyNextStep(p.sends.items[0]) == agent.SubmitKeys {
		p.abandonUnsubmittedText()
	}
	p.finishSend(err)
}

// finishSend removes the first send, and reports its result or err.
func (p pane) finishSend(err error) {
	queue := &p.sends
	s := queue.items[0]
	p.stopHoldTimer(s)
	queue.items[0] = nil
	queue.items = queue.items[1:]
	queue.byteCount -= s.size
	if err == nil && p.Agent.Status() == agent.Blocked {
		p.answeredAt = p.now()
	}
	p.reportSend(s, err)
}

func (p pane) reportSend(s *send, err error) {
	p.session.Reply(s.origin, &s.result, err)
	if w := p.automation.waits[s.wait]; w != nil {
		p.finishWaitSend(w, &s.result, err)
	}
}

func (p pane) failSends(err error) {
	for len(p.sends.items) > 0 {
		p.finishSend(err)
	}
	p.sends.isHeld = false
	p.sends.unsubmitted.Reset()
	p.session.Publish(event.SendQueueEmptied{Pane: p.ID})
}
