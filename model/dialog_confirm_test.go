package model

import (
	"regexp"
	"testing"
	"time"

	"magmux/panes/agent"
	"magmux/sockapi/expect"
)

var questionPattern = regexp.MustCompile(`│  ([^│]*) y/n`)

// getQuestion returns the text of the confirmation dialog, or "" if there is none.
func (d *driver) getQuestion() string {
	if match := questionPattern.FindStringSubmatch(d.getScreen()); match != nil {
		return match[1]
	}
	return ""
}

func TestQuitAsksOnlyIfWorkWouldBeLost(t *testing.T) {
	const panePID, jobPID, enterFullScreen, leaveFullScreen = 1001, 7, "\x1b[?1049h", "\x1b[?1049l"
	shell := agent.Program{PID: panePID, Name: "bash", IsInteractiveShell: true}
	editor := agent.Program{PID: panePID, Name: "vim"}
	typeIntoEditor := func(d *driver) {
		d.setForeground(editor)
		d.printOutput(0, enterFullScreen)
		d.advanceClock(time.Second)
		d.typeText("iunsaved")
	}
	for name, c := range map[string]struct {
		prepare  func(*driver)
		expected string
	}{
		"shell at its prompt": {func(d *driver) { d.setForeground(shell) }, ""},
		"own command":         {func(d *driver) { d.setForeground(agent.Program{PID: panePID, Name: "make"}) }, ""},
		"job that started after the last poll": {func(d *driver) {
			d.setForeground(shell)
			d.advanceClock(time.Second)
			d.setForeground(agent.Program{PID: jobPID, Name: "python3"})
		}, "python3 is running in pane #1. Quit?"},
		"job that ended after the last poll": {func(d *driver) {
			d.setForeground(agent.Program{PID: jobPID, Name: "python3"})
			d.advanceClock(time.Second)
			d.setForeground(shell)
		}, ""},
		"full-screen program without input": {func(d *driver) {
			d.setForeground(editor)
			d.printOutput(0, enterFullScreen)
		}, ""},
		"full-screen program with input": {typeIntoEditor, "vim is running in pane #1. Quit?"},
		"editor that runs a shell command": {func(d *driver) {
			typeIntoEditor(d)
			d.printOutput(0, leaveFullScreen)
		}, "vim is running in pane #1. Quit?"},
		"editor that a script has outlived": {func(d *driver) {
			d.setForeground(agent.Program{PID: jobPID, Name: "vim"})
			d.printOutput(0, enterFullScreen)
			d.advanceClock(time.Second)
			d.typeText("ZZ")
			d.printOutput(0, leaveFullScreen)
			d.setForeground(agent.Program{PID: panePID, Name: "make"})
		}, ""},
		"editor that exited": {func(d *driver) {
			typeIntoEditor(d)
			d.exitProcess(0, 0)
		}, ""},
	} {
		t.Run(name, func(t *testing.T) {
			d := newDriver(t, newConfig(100, 30, "command"))
			c.prepare(d)
			d.pressKeys("ctrl+g q")
			expect.Equal(t, "question", d.getQuestion(), c.expected)
			expect.Equal(t, "ended", d.hasEnded(), c.expected == "")
		})
	}
}

func TestQuitAsksWhileAgentWorks(t *testing.T) {
	d := startClaude(t, newConfig(100, 30, "claude"))
	d.reportStates("working")
	d.pressKeys("ctrl+g q")
	d.expectOnScreen("An agent is still working. Quit? y/n")
	d.pressKeys("x")
	expect.Equal(t, "after another key", []string{d.describeExit(), d.getInput(0)}, []string{"running", ""})
	d.pressKeys("ctrl+g q y")
	expect.Equal(t, "after y", d.hasEnded(), true)
}

func TestQuitAlwaysAsksInNormalMode(t *testing.T) {
	d := newDriver(t, newConfig(100, 30))
	d.pressKeys("ctrl+g esc q q")
	expect.Equal(t, "ended", d.hasEnded(), false)
	d.pressKeys("q y")
	expect.Equal(t, "ended", d.hasEnded(), true)
}

func TestKeyTypedDuringInspectionAnswersQuestion(t *testing.T) {
	d := newDriver(t, newConfig(100, 30))
	d.setForeground(agent.Program{PID: 7, Name: "python3"})
	d.holdResults = true
	d.pressKeys("ctrl+g q y")
	expect.Equal(t, "ended before the inspections", d.hasEnded(), false)
	d.deliverResults()
	expect.Equal(t, "ended", d.hasEnded(), true)
	expect.Equal(t, "input of the pane", d.getInput(0), "")
}

func TestQuitInspectionTimesOut(t *testing.T) {
	d := newDriver(t, newConfig(100, 30))
	d.holdResults = true
	d.pressKeys("ctrl+g q")
	d.advanceClock(quitInspectionLimit)
	expect.Equal(t, "ended", d.hasEnded(), true)
}

func TestDrawerResetAsksWhileJobRuns(t *testing.T) {
	d := newDriver(t, newConfig(100, 30, "a"))
	d.pressKeys("ctrl+g ~")
	const drawerID = 2
	d.setForeground(agent.Program{PID: 7, Name: "vim"})
	d.runCommand("drawer reset")
	expect.Equal(t, "question", d.getQuestion(), "vim is running in the drawer. Reset it?")
	expect.Equal(t, "closed before the answer", d.getPaneState(drawerID).Closed, false)
	d.pressKeys("y")
	expect.Equal(t, "closed after the answer", d.getPaneState(drawerID).Closed, true)
}
