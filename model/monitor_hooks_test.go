package model

import (
	"fmt"
	"testing"
	"time"

	"magmux/model/effect"
	"magmux/model/settings"
	"magmux/sockapi/expect"
)

func TestHooksRunForTheirEvents(t *testing.T) {
	config := newConfig(100, 30, "a")
	config.Settings.Hooks = map[settings.Hook]string{
		settings.OnExit:    "e",
		settings.OnBlocked: "b",
		settings.OnTurn:    "t",
		settings.OnBell:    "r",
	}
	d := newDriver(t, config)
	for _, state := range []string{"working", "blocked", "working", "done"} {
		d.printOutput(0, "\x1b]7501;state="+state+"\a")
		d.advanceClock(5 * time.Second)
	}
	d.printOutput(0, "\a")
	d.exitProcess(0, 3)
	var hookRuns []string
	for _, hook := range findEffects[effect.RunHook](d) {
		hookRuns = append(hookRuns, fmt.Sprint(hook.Command, " ", hook.Event.Event, " ", hook.Event.State))
	}
	expected := []string{"b blocked awaiting_input", "t turn awaiting_input", "r bell awaiting_input", "e exit failed"}
	expect.Equal(t, "hooks", hookRuns, expected)
}

func TestShellCommandSentByClientRunsNoTurnHook(t *testing.T) {
	config := newConfig(100, 30, "sh")
	config.Settings.Hooks = map[settings.Hook]string{settings.OnTurn: "t"}
	d := newDriver(t, config)
	d.sendRequest(`{"type":"send","text":"ls"}`)
	d.advanceClock(time.Second)
	d.printOutput(0, "ls\r\nfile\r\n\x1b]133;D;0\a\x1b]133;A\a$ ")
	d.advanceClock(time.Minute)
	expect.Equal(t, "turns seen", d.getLedger().Done, 1)
	expect.Equal(t, "hooks", findEffects[effect.RunHook](d), nil)
}
