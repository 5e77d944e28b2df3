package agent

import (
	"cmp"
	"time"
)

// A HookCall is the payload that an agent passed to its hook.
type HookCall struct {
	Event, Prompt, Response, Tool, Model, Message string
	TranscriptPath                                string
	Background                                    bool
}

// hookStates maps the hook events of Claude Code, Gemini CLI and Codex to states.
var hookStates = map[string]state{
	"SessionStart":     stateInactive,
	"UserPromptSubmit": stateBusy, "PreToolUse": stateBusy, "PostToolUse": stateBusy,
	"BeforeAgent": stateBusy, "BeforeTool": stateBusy, "AfterTool": stateBusy,
	"PermissionRequest": stateBlocked, "permission_prompt": stateBlocked, "ToolPermission": stateBlocked,
	"Stop": stateDone, "AfterAgent": stateDone, "agent-turn-complete": stateDone,
	"StopFailure": stateFailed,
}

// A hookResponse is the response in a hook call that a higher-ranked signal overrode.
type hookResponse struct {
	text string
	at   time.Time
}

// getTextForTurnEnd returns the response if it arrived at most one second before endedAt. An earlier response is from a
// nested agent that the turn ran.
func (a hookResponse) getTextForTurnEnd(endedAt time.Time) string {
	if endedAt.Sub(a.at) > time.Second {
		return ""
	}
	return a.text
}

// HandleHook applies a hook event. If the agent has a higher-ranked signal, the hook may be from a nested agent in the
// same pane, so it only supplies a response that no other signal provides.
func (t *Tracker) HandleHook(now time.Time, call HookCall) {
	t.now = now
	update := stateSignal{
		signal:     Hook,
		state:      hookStates[call.Event],
		text:       cmp.Or(call.Message, call.Response),
		background: call.Background,
	}
	switch {
	case call.Event == "SessionEnd" && t.pid == 0 && t.authority <= Hook && t.status.IsPresent():
		t.endInstance(Hook)
		return
	case update.state == stateUnknown, update.state == stateBlocked && t.status == Blocked:
		t.logSignal(Hook, "%s", truncateLabel(call.Event))
		return
	case !t.status.IsPresent():
		t.beginInstance(nil, Hook)
	}
	if t.transcript.path == "" {
		t.transcript.reportedSession = cmp.Or(t.transcript.reportedSession, call.TranscriptPath)
	}
	if update.state == stateBlocked && call.Tool != "" {
		update.text = cmp.Or(update.text, "permission to use "+call.Tool)
	}
	if update.state == stateBusy {
		t.applyStateSignal(update)
	}
	if turn := t.turn; turn != nil && t.authority <= Hook {
		turn.Prompt = cmp.Or(call.Prompt, turn.Prompt)
		turn.Tool = cmp.Or(call.Tool, turn.Tool)
		turn.Model = cmp.Or(call.Model, turn.Model)
	}
	if update.state == stateDone && t.isTurnStarted() {
		t.turn.hookResponse = hookResponse{call.Response, now}
	}
	if update.state != stateBusy {
		t.applyStateSignal(update)
	}
}
