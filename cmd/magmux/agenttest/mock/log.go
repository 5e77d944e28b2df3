package mock

import "time"

// Kind is the type of an Event.
type Kind string

// Request is logged on arrival, and the others after a reply's last byte.
const (
	Request   Kind = "request" // the agent sent a request for a user's prompt
	Called    Kind = "call"    // the reply called a tool
	End       Kind = "end"     // the reply ended the turn
	Failed    Kind = "error"   // the reply was an HTTP error
	Aborted   Kind = "aborted" // the agent disconnected before the reply ended
	Auxiliary Kind = "side"    // an auxiliary request, such as naming the session
	Summary   Kind = "summary" // compaction
)

// Event is a line of the log. Tests compare magmux's observations with it.
type Event struct {
	Time   time.Time `json:"time"`
	Kind   Kind      `json:"event"`
	Prompt string    `json:"prompt,omitzero"`
	Step   int       `json:"step,omitzero"` // tool results since the prompt
	Text   string    `json:"text,omitzero"`
	Call   *Call     `json:"call,omitzero"`
	Status int       `json:"status,omitzero"`
}

func (s *Server) logEvent(event Event) {
	if s.Log == nil {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	event.Time = time.Now()
	_ = writeJSONLine(s.Log, event) // a write error must not affect the reply
}
