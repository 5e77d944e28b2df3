package agent

import (
	"testing"
	"time"

	"magmux/panes/term"
)

func TestLaunchCommandIsNotTreatedAsPrompt(t *testing.T) {
	var tracker Tracker
	now := time.Unix(1, 0)
	tracker.SetScreen(term.New(new(term.Parser), term.Options{Cols: 40, Rows: 8}))
	id := tracker.SubmitPrompt(now, "claude --continue") // before the shell has been seen at its prompt
	tracker.HandleForegroundJob(now, []Program{{PID: 7, Name: "claude", Args: []string{"claude", "--continue"}}})
	if turn, _ := tracker.FindTurn(id); turn.Outcome != TurnFinished {
		t.Errorf("the launch command's turn is not finished: %+v", turn)
	}
}
