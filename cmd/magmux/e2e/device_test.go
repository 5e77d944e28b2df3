package e2e

import (
	"fmt"
	"os"
	"runtime"
	"testing"

	"magmux/sockapi/expect"
)

func TestTerminalOpenedAsDevTtyIsReplacedByItsDevice(t *testing.T) {
	t.Parallel()
	type invocation struct {
		redirections string
		subcommand   []string
	}
	runCases(t, map[string]invocation{
		"stdin":                {"</dev/tty", nil},
		"both streams":         {"</dev/tty >/dev/tty", nil},
		"both streams, attach": {"</dev/tty >/dev/tty", []string{"attach", "work"}},
	}, func(t *testing.T, c invocation) {
		options := launchOptions{script: `exec "$@" ` + c.redirections}
		s := newAttachFixture(t).launchOnTerminal(options, append(c.subcommand, "-e", shellCommand)...)
		s.term.waitForText("ready>")
		s.term.pressKeys("echo $((6 * 7))\r")
		s.term.waitForText("42")
		if runtime.GOOS == "linux" { // Linux's poller also accepts /dev/tty, so check the descriptor itself
			path, err := os.Readlink(fmt.Sprintf("/proc/%d/fd/0", s.pid()))
			expect.NoError(t, err)
			expect.Equal(t, "stdin", path, s.term.slave.Name())
		}
	})
}
