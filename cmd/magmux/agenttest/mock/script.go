package mock

import (
	"encoding/json/jsontext"
	"time"
)

// A Script computes the model's replies. It may be called concurrently.
type Script func(Turn) Reply

// Turn is an agent's progress on the user's latest prompt.
type Turn struct {
	Prompt  string
	Results []string // the text of each tool result since the prompt
	Tools   []string // the names of the available tools
	Repeats int      // the number of earlier requests with this prompt and result count
}

// Reply is text and an optional tool call. If Status is set, it is an HTTP error with Text as its message.
type Reply struct {
	Text   string
	Call   *Call
	Status int
	Delay  time.Duration // before the first byte; zero means the server's
	Gap    time.Duration // before each word; zero means 20 ms
}

// Call asks the agent to run a tool.
type Call struct {
	Name      string         `json:"name"`
	Arguments jsontext.Value `json:"arguments"`
}

func (r Reply) kind() Kind {
	switch {
	case r.Status != 0:
		return Failed
	case r.Call != nil:
		return Called
	}
	return End
}
