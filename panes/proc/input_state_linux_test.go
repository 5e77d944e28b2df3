package proc

import (
	"testing"
	"time"

	"magmux/panes/program"
	"magmux/sockapi/expect"
)

func waitForInputState(t *testing.T, p *Process, expected program.InputState) {
	t.Helper()
	timeout := time.After(time.Minute)
	for tick := time.Tick(time.Millisecond); p.InspectInput() != expected; {
		select {
		case <-tick:
		case <-timeout:
			t.Fatalf("the input's state is %+v, expected %+v", p.InspectInput(), expected)
		}
	}
}

func TestInspectInputFindsAReaderOfTheTerminal(t *testing.T) {
	// With a timeout, bash's read waits in select.
	for _, text := range []string{"read line", "bash -c 'read -t 999 line'"} {
		runProgram(t, newScriptSpec(text), func(p *Process) {
			waitForInputState(t, p, program.InputState{HasReader: true})
			p.Kill()
		})
	}
}

func TestInspectInputFindsNoReaderInAProgramThatPollsAPipe(t *testing.T) {
	runProgram(t, newScriptSpec("sleep 999 | bash -c 'read -t 999 line'"), func(p *Process) {
		defer p.Kill()
		for !hasPollingProcess(p) {
			<-time.After(time.Millisecond)
		}
		expect.Equal(t, "reader", p.FindReader(), program.Reader{})
		waitForInputState(t, p, program.InputState{})
		expect.NoError(t, p.Write(program.Input{Data: []byte("hello\r"), Source: program.SourceDriver}, nil))
		waitForInputState(t, p, program.InputState{HasUnread: true})
	})
}

func hasPollingProcess(p *Process) bool {
	for _, pid := range listGroupDescendants(p.pid, p.pid) {
		if readBlockedState(pid).isPolling {
			return true
		}
	}
	return false
}
