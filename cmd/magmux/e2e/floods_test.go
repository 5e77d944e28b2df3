package e2e

import (
	"fmt"
	"testing"

	"magmux/sockapi/expect"
)

// floodCommands print forever, and never read.
var floodCommands = map[string]string{
	"text":           "yes a line of a flood",
	"random bytes":   "cat /dev/urandom",
	"an endless OSC": `printf '\033]2;'; tr '\0' t </dev/zero`,
	"colours":        `awk 'BEGIN { for (;; n++) printf "%c[48;2;%d;%d;%dmx", 27, n/65536%256, n/256%256, n%256 }'`,
	"links":          `awk 'BEGIN { for (;; n++) printf "%c]8;;http://a/%d%cx", 27, n, 7 }'`,
	"queries":        `yes "$(printf '\033[6n\033[c\033]11;?\007')"`,
}

// formatFloodCommand limits a flood to byteCount bytes. It turns echo off, as a full-screen program does, so that
// replies to queries are not echoed.
func formatFloodCommand(name string, byteCount int) string {
	return fmt.Sprintf("stty -echo -icanon; { %s; } | head -c %d", floodCommands[name], byteCount)
}

func TestFloodUsesBoundedMemoryAndResetRecoversPane(t *testing.T) {
	t.Parallel()
	requireProgram(t, "tput")
	size := 8 << 20
	if isRaceEnabled() { // the race detector slows the emulator twentyfold
		size = 1 << 20
	}
	for name := range floodCommands {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			// Run tput first: afterwards it would also turn echo on, and echo the reply to the flood's last query.
			command := "reset=$(tput reset); " + formatFloodCommand(name, size) +
				`; printf '%srecovered\n' "$reset"; ` + idleCommand
			s := startOnTerminal(t, paneFlags(command)...)
			s.term.waitForScreen("a clean screen", func(screen string) bool { return screen == "recovered" })
			expect.Equal(t, "the pane", s.captureText(0), "recovered")
			expect.Equal(t, "the style", s.term.getStyle(0, 0), s.term.getStyle(20, 5))
			if current := s.getResourceUsage(); current.residentMiB > 150 && !isRaceEnabled() {
				t.Errorf("memory is %d MiB", current.residentMiB)
			}
		})
	}
}
