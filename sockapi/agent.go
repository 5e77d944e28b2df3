package sockapi

import "time"

// AgentState is the part of a pane's state that is about its agent and its turns.
type AgentState struct {
	Controller    string `json:"controller,omitempty" help:"the agent: claude, codex, pi, gemini, opencode, or the name in its status reports"`
	Agent         string `json:"agent,omitempty" help:"what it is doing: starting, ready, working, finished, blocked, errored or left"`
	Project       string `json:"project,omitempty" help:"the name of the directory that it works in"`
	AgentSession  string `json:"agentSession,omitempty" help:"its own id for its conversation, once that is known"`
	Turn          int    `json:"turn,omitzero" help:"the current turn, or else the last"`
	InputSignal   string `json:"inputSignal,omitempty" help:"the signal that it awaits input: osc, 2004, title, idle, ctrl or perm"`
	Blocked       string `json:"blocked,omitempty" help:"the question that it is blocked on"`
	Error         string `json:"error,omitempty" help:"why the turn failed"`
	Interrupted   bool   `json:"interrupted,omitzero" help:"true if the turn was interrupted"`
	Background    bool   `json:"background,omitzero" help:"true if it has answered and a task still runs"`
	AnswerPending bool   `json:"answerPending,omitzero" help:"true after it reports the end of the turn, until the answer is in its transcript"`
	TurnDetails
}

// TurnDetails is the prompt and the result of a turn.
type TurnDetails struct {
	Model    string `json:"model,omitempty" help:"the model"`
	Prompt   string `json:"prompt,omitempty" help:"the turn's prompt"`
	Response string `json:"response,omitempty" help:"the turn's answer"`
	Tool     string `json:"tool,omitempty" help:"the last tool used in the turn"`
}

// TranscriptArgs selects the turns to read.
type TranscriptArgs struct {
	PaneArgs
	Turns int `json:"turns,omitzero" help:"how many of the last turns; by default 10, at most 1000"`
}

// TranscriptResult is the last turns of an agent's transcript.
type TranscriptResult struct {
	Pane       PaneID           `json:"pane" help:"the pane's id"`
	Controller string           `json:"controller" help:"the agent"`
	Path       string           `json:"path" help:"the file; empty until the first prompt"`
	Turns      []TranscriptTurn `json:"turns" help:"oldest first, each with prompt, response, tools, model, outcome, error, startedAt and completedAt"`
}

// A TranscriptTurn is a prompt and its result.
type TranscriptTurn struct {
	Prompt      string    `json:"prompt"`
	Response    string    `json:"response"`
	Tools       []string  `json:"tools,omitempty"`
	Model       string    `json:"model,omitempty"`
	Outcome     string    `json:"outcome"`
	Error       string    `json:"error,omitempty"`
	StartedAt   time.Time `json:"startedAt,omitzero"`
	CompletedAt time.Time `json:"completedAt,omitzero"`
}

// ExplainResult gives the reason for a pane's state.
type ExplainResult struct {
	Pane       PaneID   `json:"pane" help:"the pane's id"`
	State      State    `json:"state" help:"its state"`
	Controller string   `json:"controller,omitempty" help:"its agent"`
	Why        string   `json:"why" help:"the reason, as readable text"`
	Transcript string   `json:"transcript,omitempty" help:"the transcript that is bound to the agent"`
	Signals    []Signal `json:"signals" help:"the recent signals, oldest first, each with at, source and text"`
}

// A Signal is an observation from which a pane's state is derived.
type Signal struct {
	At     time.Time `json:"at"`
	Source string    `json:"source"`
	Text   string    `json:"text"`
}

// AgentArgs is an event from an agent's hook.
type AgentArgs struct {
	PaneArgs
	Event      string `json:"event" help:"the hook's event, such as UserPromptSubmit, PermissionRequest, Stop or StopFailure"`
	Message    string `json:"message,omitempty" help:"the question or the error"`
	Transcript string `json:"transcript,omitempty" help:"the path of the agent's transcript"`
	Background bool   `json:"background,omitzero" help:"with Stop: a task still runs"`
	TurnDetails
}
