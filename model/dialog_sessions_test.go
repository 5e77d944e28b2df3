package model

import (
	"strings"
	"testing"
	"time"

	"magmux/model/effect"
	"magmux/panes/theme"
	"magmux/sockapi"
	"magmux/sockapi/expect"
)

func TestSwitcherKeysSelectDestination(t *testing.T) {
	// The rows are work:0, plain:0, api:0, api:1, work:1, api:2 and api:3.
	for keys, expected := range map[string]string{
		"enter":                  "api-3f9c01ab:0",
		"down enter":             "api-3f9c01ab:1",
		"tab ctrl+n enter":       "1",
		"down down ctrl+p enter": "api-3f9c01ab:1",
		"pgdown pgdown enter":    "api-3f9c01ab:3", "up up up enter": "0", "esc enter": "0",
		"k e y s enter":           "api-3f9c01ab:3",
		"d e v x backspace enter": "1",
		"z z left ctrl+u enter":   "api-3f9c01ab:0",
		"z z enter":               "0",
	} {
		d := startAttachedSession(t, 100, 24, theme.Dark())
		d.pressKeys("ctrl+g space")
		d.answerSessionQuery()
		d.pressKeys(keys)
		expect.Equal(t, keys, d.describeDestination(), expected)
	}
}

func TestSwitcherBuffersEnterUntilListLoads(t *testing.T) {
	for filter, expected := range map[string][2]string{"is:blocked": {"api-3f9c01ab:0", ""}, "dev": {"1", "x"}} {
		d := startAttachedSession(t, 100, 24, theme.Dark())
		d.runCommand("switch " + filter)
		d.pressKeys("enter x")
		d.answerSessionQuery()
		actual := [2]string{d.describeDestination(), d.getInput(0) + d.getInput(1)}
		expect.Equal(t, "destination and pane input", actual, expected)
	}
}

func TestSwitcherRefreshKeepsSelectionAndIgnoresStaleResults(t *testing.T) {
	d := startAttachedSession(t, 100, 24, theme.Dark())
	d.pressKeys("ctrl+g o")
	d.answerSessionQuery()
	old := findLastEffect[effect.QuerySessions](d)
	d.advanceClock(time.Second)
	d.printOutput(1, "now the latest")
	d.pressKeys("down ctrl+r")
	d.answerSessionQuery()
	d.update(effect.SessionsQueried{QuerySessions: old, Done: true})
	d.pressKeys("enter")
	expect.Equal(t, "destination", d.describeDestination(), "api-3f9c01ab:1")
}

func TestForegroundSessionSwitchesOnlyToOwnPanes(t *testing.T) {
	d := newDriver(t, newConfig(100, 24, "a", "b"))
	d.pressKeys("ctrl+g o")
	d.answerSessionQuery()
	d.typeText("fixer")
	d.pressKeys("enter")
	d.expectOnScreen("this needs a background session")
	d.pressKeys("ctrl+u enter")
	expect.Equal(t, "focus", d.describeDestination(), "1")
	d.pressKeys("ctrl+g N")
	d.expectOnScreen("this needs a background")
	expect.Equal(t, "ended or dismissed", d.hasEnded() || len(findEffects[effect.DetachTerminal](d)) > 0, false)
}

func TestSwitcherListsPrivatePaneWithoutDetails(t *testing.T) {
	d := startAttachedSession(t, 200, 24, theme.Dark())
	d.pressKeys("ctrl+g 2 ctrl+g P ctrl+g 1")
	d.printOutput(1, "\x1b]0;secret\a\x1b]7;file:///secret\a\x1b]9;secret\a\x1b]9;4;1\a\a")
	state := d.getPaneState(1)
	expect.Equal(t, "activity", state.PaneActivity, sockapi.PaneActivity{})
	for filter, expected := range map[string]string{
		"secret":             "0",
		"dev":                "0",
		"is:bell":            "0",
		"is:busy s:work":     "0",
		"is:private is:here": "1",
	} {
		d.pressKeys("ctrl+g 1")
		d.runCommand("switch " + filter)
		d.answerSessionQuery()
		d.pressKeys("enter")
		expect.Equal(t, filter, d.describeDestination(), expected)
	}
}

func TestSessionListSwitchesOnlyToAttachableSessions(t *testing.T) {
	for keys, expected := range map[string]string{
		"k k k": "api-3f9c01ab in ",
		"k k":   "0",
		"k":     "0",
		"":      "0",
		"j":     "blog in /project",
		"j j":   "0",
	} {
		d := startAttachedSession(t, 100, 24, theme.Dark())
		d.runCommand("sessions")
		d.answerSessionQuery()
		d.pressKeys(append(strings.Fields(keys), "enter")...)
		expect.Equal(t, keys, d.describeDestination(), expected)
	}
}

func TestNewSessionPromptCompletesDirectories(t *testing.T) {
	d := startAttachedSession(t, 100, 24, theme.Dark())
	path := func() string { return findLastEffect[effect.ReadDirectory](d).Path }
	d.runCommand("new ~/w")
	d.answerDirectoryRead("", "web", "webhooks")
	d.expectOnScreen("no such directory")
	for _, step := range [][2]string{
		{"tab", "/home/ann/web"},
		{"tab", "/home/ann/web/"},
		{"tab", "/home/ann/webhooks/"},
		{"shift+tab", "/home/ann/web/"},
		{"ctrl+w", "/home/ann/"},
		{"ctrl+w", "/project/"},
	} {
		d.pressKeys(step[0])
		expect.Equal(t, "after "+step[0], path(), step[1])
		d.answerDirectoryRead("some", "web", "webhooks")
	}
	d.pressKeys("a tab enter")
	d.answerDirectoryRead("", "api")
	d.answerDirectoryRead("api-1")
	expect.Equal(t, "destination", d.describeDestination(), "api-1 in /project/api/")
}

func TestSharePickerListsOnlyPublicOwnedPanes(t *testing.T) {
	d := newSessionPair(t).other
	d.pressKeys("ctrl+g A")
	query := findLastEffect[effect.QuerySessions](d)
	d.update(effect.SessionsQueried{QuerySessions: query, Done: true, Sessions: []sockapi.Session{
		{Name: "api", Panes: []sockapi.PaneState{
			{Label: "no", Private: true},
			{Label: "no", Control: true},
			{Label: "no", Drawer: true},
			{Label: "no", Closed: true},
			{Label: "no", Origin: "x:1"},
			{Pane: 5, UID: "u-5", Label: "server", Command: "node", Cwd: "/src/api"},
		}},
		{Name: "stuck", Hung: true},
		{Name: "web", Panes: []sockapi.PaneState{{UID: "w-0", Controller: "claude", Agent: "working"}}},
	}})
	var box []string
	for _, line := range d.getScreenRows() {
		if parts := strings.Split(line, "│"); len(parts) == 3 {
			box = append(box, strings.Join(strings.Fields(parts[1]), " "))
		}
	}
	expected := []string{"api", "▌ p5 server node /src/api", "stuck does not answer", "web", "p0 claude working"}
	expect.Equal(t, "the box", box, expected)
	d.pressKeys("j m")
	fetch := findLastEffect[effect.Fetch](d)
	actual := []any{fetch.Sock, fetch.Move, fetch.Args.Pane.Label}
	expect.Equal(t, "the request", actual, []any{"/run/magmux-web.sock", true, "w-0"})
}

func TestDialogsRenderAtAnySize(t *testing.T) {
	for _, command := range []string{"switch", "sessions", "new"} {
		for size := range 12 {
			d := startAttachedSession(t, 1+size*2, 1+size%9, theme.Dark())
			d.runCommand(command)
			if command != "new" {
				d.answerSessionQuery()
			}
			expect.Equal(t, "rows", len(d.getScreenRows()), d.rows)
		}
	}
}
