package panes

import (
	"testing"

	"magmux/panes/program"
	"magmux/sockapi"
	"magmux/sockapi/expect"
)

// publicFields holds the results of the PublicView methods that are zero for a private pane.
type publicFields struct {
	agentState                               sockapi.AgentState
	title, command, startDirectory, lastLine string
	lastLines                                []string
}

func getPublicFields(v PublicView) publicFields {
	return publicFields{v.AgentState(), v.Title(), v.Command(), v.StartDirectory(), v.LastLine(), v.LastLines(2)}
}

func newAgentPane() *Pane {
	p := newPaneWithOutput("\x1b]2;title\aone\r\ntwo")
	p.ID, p.UID, p.Label = 4, "uid-4", "keys"
	p.Spec = program.Spec{Command: "claude", Dir: "/project"}
	p.Foreground = program.Foreground{Name: "claude", Dir: "/project/sub"}
	p.Agent.SetScreen(p.Term)
	p.Start(7, startTime)
	return p
}

func TestPublicViewRedactsOnlyWhilePrivate(t *testing.T) {
	p := newAgentPane()
	view := p.Public()
	unredacted := publicFields{p.AgentState(), "title", "claude", "/project", "two", []string{"one", "two"}}
	expect.Equal(t, "controller", unredacted.agentState.Controller, "claude")
	for _, private := range []bool{false, true, false} {
		p.SetPrivate(private)
		expected := unredacted
		if private {
			expected = publicFields{}
		}
		expect.Equal(t, "IsPrivate", p.IsPrivate(), private)
		expect.Equal(t, "IsRedacted", view.IsRedacted(), private)
		expect.Equal(t, "fields", getPublicFields(view), expected)
	}
}

func TestPrivateStateHasOnlyIdentityFocusAndStatus(t *testing.T) {
	p := newAgentPane()
	p.SetPrivate(true)
	expected := sockapi.PaneState{
		Pane: 4, UID: "uid-4", Label: "keys", Private: true, Focused: new(true), State: sockapi.Running,
	}
	expect.Equal(t, "running", p.Public().State(true), expected)
	p.Exit(2, startTime)
	expected.State, expected.ExitCode, expected.Dead = sockapi.Failed, 2, true
	expect.Equal(t, "failed", p.Public().State(true), expected)
}

func TestPublicViewOfClosedPaneHasNoText(t *testing.T) {
	p := newAgentPane()
	p.Close(startTime)
	fields := getPublicFields(p.Public())
	expect.Equal(t, "title", fields.title, "")
	expect.Equal(t, "last line", fields.lastLine, "")
	expect.Equal(t, "last lines", fields.lastLines, nil)
}
