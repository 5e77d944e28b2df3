package effect

import "magmux/panes/agent"

type (
	// FollowTranscript watches an agent's files, with any number of TranscriptUpdated as its results.
	// It replaces the previous FollowTranscript of the run. With a nil Store it only stops that one.
	FollowTranscript struct {
		Run   RunID
		PID   int
		Store *agent.Store
		Query agent.TranscriptQuery
		// Binding lets a new reader continue where an earlier one stopped.
		Binding agent.TranscriptBinding
	}
	// TranscriptUpdated reports a change in the files of the agent with that PID.
	TranscriptUpdated struct {
		Run RunID
		PID int
		agent.TranscriptUpdate
	}
	// ReadTranscript reads the last turns of a transcript. Its result is TranscriptRead.
	ReadTranscript struct {
		ID    int
		Store *agent.Store
		Path  string
		Turns int
	}
	// TranscriptRead is the result of ReadTranscript.
	TranscriptRead struct {
		ID        int
		Exchanges []agent.Exchange
		Err       error
	}
)

func (FollowTranscript) effect() {}
func (ReadTranscript) effect()   {}
