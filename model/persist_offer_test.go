package model

import (
	"strings"
	"testing"

	"magmux/model/effect"
	"magmux/model/saved"
	"magmux/sockapi/expect"
)

func (d *driver) getOfferText() string {
	for _, row := range d.getScreenRows() {
		if strings.Contains(row, ":dismiss") {
			return strings.TrimSpace(row)
		}
	}
	return ""
}

func (d *driver) describeLastSpawn() string {
	spawns := findEffects[effect.Spawn](d)
	spec := spawns[len(spawns)-1].Spec
	return spec.Dir + ": " + spec.Command
}

func TestOfferedCommandRunsOnlyOnRerunKey(t *testing.T) {
	command := &saved.Command{Line: "make\nrm x\x1b[2J", Dir: "/src", EnvNames: []string{"CC"}}
	d := newDriver(t, newRestoreConfig(saved.Pane{Dir: "/src/sub", Command: command}, nil))
	d.enterLine("r")
	d.callVerb(`{"type":"respawn","pane":0}`)
	expect.Equal(t, "the offer", d.getOfferText(), `Ctrl-G r runs: "make\nrm x\x1b[2J" · without CC · :dismiss`)
	expect.Equal(t, "the shell's input", d.getInput(0)+d.describeLastSpawn(), "r\r/src/sub: ")

	d.reportForeground(0, "vim", "/src/sub")
	d.pressKeys("ctrl+g r")
	expect.Equal(t, "beside a program", d.getOfferText()+d.describeLastSpawn(), "/src/sub: ")
	d.reportForeground(0, "sh", "/src/sub")
	d.pressKeys("ctrl+g r")
	expect.Equal(t, "what runs", d.getOfferText()+d.describeLastSpawn(), "/src: "+command.Line)
	d.exitProcess(0, 0)
	expect.Equal(t, "what stays saved", d.flushSavedSession().Panes[0].Command, command)
	expect.Equal(t, "the pane stays", d.getPaneState(0).Closed, false)
}

func TestResumeCommandIsTypedAtShellPrompt(t *testing.T) {
	resume := &saved.Command{Line: "codex resume 1", Dir: "/my work"}
	d := newDriver(t, newRestoreConfig(saved.Pane{Dir: "/home", Resume: resume}, nil))
	d.pressKeys("ctrl+g r")
	expect.Equal(t, "what is typed", d.getInput(0), "\x05\x15cd '/my work' && codex resume 1\r")
	expect.Equal(t, "the offer", d.getOfferText(), "")
	expect.Equal(t, "what stays saved", d.flushSavedSession().Panes[0].Resume, resume)

	d = newDriver(t, newRestoreConfig(saved.Pane{Resume: &saved.Command{Line: "pi", Dir: "/a\rreboot"}}, nil))
	d.pressKeys("ctrl+g r")
	expect.Equal(t, "what is typed for a hostile directory", d.getInput(0), "")
}

func TestDismissingResumeCommandOffersOriginalCommand(t *testing.T) {
	d := newDriver(t, newRestoreConfig(saved.Pane{
		Command: &saved.Command{Line: "pi -x"},
		Resume:  &saved.Command{Line: "pi --session 1"},
	}, nil))
	for _, line := range []string{"pi --session 1", "pi -x"} {
		expect.Equal(t, "the offer", d.getOfferText(), "Ctrl-G r runs: "+line+" · :dismiss")
		d.runCommand("dismiss")
	}
	expect.Equal(t, "what is saved", d.flushSavedSession().Panes, []saved.Pane{{UID: "uid-0", Dir: "/project"}})
}

func TestCommandInMissingDirectoryNeedsConfirmation(t *testing.T) {
	restored := saved.Pane{Dir: "/mnt/x", Command: &saved.Command{Line: "rm -r *", Dir: "/mnt/x"}}
	d := newDriver(t, newRestoreConfig(restored, map[string]string{"/mnt/x": "/mnt"}))
	d.reportForeground(0, "sh", "/mnt")
	d.pressKeys("ctrl+g r n")
	actual := d.describeLastSpawn() + d.flushSavedSession().Panes[0].Dir
	expect.Equal(t, "the shell, and the saved directory", actual, "/mnt: /mnt/x")
	d.pressKeys("ctrl+g r y")
	expect.Equal(t, "what runs", d.describeLastSpawn(), "/mnt: rm -r *")
}
