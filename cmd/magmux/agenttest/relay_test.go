//go:build agents && linux

package agenttest

import (
	"errors"
	"strings"
	"testing"

	"magmux/sockapi"
)

// wrapInRelay runs command on a terminal of its own, as ssh does, so that its process is not among the pane's.
func wrapInRelay(command string) string {
	return "script -qec '" + strings.ReplaceAll(command, "'", `'\''`) + "' /dev/null"
}

func TestAgentBehindRelay(t *testing.T) {
	runForEachAgent(t, func(t *testing.T, a agentSpec) {
		s := newSession(t)
		p := s.start(wrapInRelay(s.formatLaunchCommand(a)))
		for _, prompt := range []string{"first", "second"} {
			result, err := p.tryAsk(prompt)
			if err != nil || result.Outcome != "finished" {
				t.Fatalf("ask %q: actual %+v and %v, expected a finished turn", prompt, result, err)
			}
		}
		p.expectPrompts("first", "second")
	})
}

func TestTrustDialogBehindRelayBlocksPrompt(t *testing.T) {
	for _, a := range []agentSpec{codex, gemini} {
		t.Run(a.name, func(t *testing.T) {
			a.skipUnlessSelected(t)
			s := newSession(t)
			p := s.start("git init -q scratch/project; " + wrapInRelay(s.formatLaunchCommand(a, "--untrusted")))
			if _, err := p.tryAsk("too soon"); !errors.Is(err, sockapi.Blocked) {
				t.Fatalf("ask at the trust dialog: actual %v, expected blocked", err)
			}
			p.expectPrompts()
		})
	}
}
