//go:build agents && linux

package agenttest

import (
	"strings"
	"testing"

	"magmux/sockapi"
)

func TestAgentWithoutShellContinuesAfterCtrlZ(t *testing.T) {
	runForEachAgent(t, func(t *testing.T, a agentSpec) {
		p := startAgent(t, a)
		p.askAndCheckAnswer("before the key")
		p.pressKeys("ctrl-z")
		// A suspended agent leaves the terminal in line mode, where each of these arrows would be echoed as ^[[D.
		p.waitUntil("the agent edits its input again", func() bool {
			p.pressKeys("ctrl-e", "ctrl-u", "a", "c", "left", "b")
			screen, err := p.Capture(p.newContext(), sockapi.CaptureArgs{PaneArgs: p.args()})
			p.expectNoError(err)
			return strings.Contains(screen.Text, "abc")
		})
	})
}
