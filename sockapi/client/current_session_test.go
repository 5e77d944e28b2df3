package client_test

import (
	"math"
	"os"
	"testing"

	"magmux/sockapi"
	"magmux/sockapi/client"
)

func TestFindCurrentSocketDistinguishesMovedPaneFromRestoredCopy(t *testing.T) {
	const a, b, otherPID = "/run/magmux-a.sock", "/run/magmux-b.sock", math.MaxInt32
	t.Setenv("MAGMUX_SOCK", a)
	t.Setenv("MAGMUX_PANE_UID", "u")
	for expected, pids := range map[string][2]int{a: {os.Getpid(), otherPID}, b: {otherPID, os.Getpid()}} {
		actual := client.FindCurrentSocketIn([]client.Session{
			{Sock: b, Panes: []sockapi.PaneState{{UID: "u", PID: pids[1], MovedFrom: a}}},
			{Sock: a, Panes: []sockapi.PaneState{{UID: "u", PID: pids[0]}}},
		})
		if actual != expected {
			t.Errorf("home is %s, expected %s", actual, expected)
		}
	}
}
