//go:build agents && linux

package agenttest

import (
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/creack/pty"

	"magmux/model/saved"
	"magmux/panes/agent"
	"magmux/sockapi"
	"magmux/sockapi/client"
	"magmux/sockapi/endpoint"
	"magmux/sockapi/expect"
)

// attach starts a background session, which unlike a headless one is saved.
func (s *session) attach(line string) pane {
	cmd := exec.Command(filepath.Join(binDir, "magmux"), "attach", "work", "-e", line)
	cmd.Dir = s.dir
	cmd.Env = slices.Concat(os.Environ(), s.getEnvironment(), []string{
		"TERM=xterm-256color", "MAGMUX_SOCK_DIR=" + s.dir,
	})
	terminal, err := pty.StartWithSize(cmd, &pty.Winsize{Cols: 160, Rows: 40})
	s.expectNoError(err)
	go func() { _, _ = io.Copy(io.Discard, terminal) }()
	s.waitUntil("the session answers", func() bool {
		sockets, _ := endpoint.ListSockets(s.dir)
		if len(sockets) == 0 {
			return false
		}
		s.Client, err = client.Dial(s.newContext(), sockets[0])
		return err == nil
	})
	s.t.Cleanup(func() {
		s.expectNoError(s.Stop(s.newContext()))
		s.Close()
		_ = terminal.Close()
		_ = cmd.Wait() // it may have been hung up
	})
	return s.newPane(0)
}

// readResumeLine waits until the saved file has a resume command for p that names p's conversation.
func (p pane) readResumeLine() (line string) {
	id := p.getState().AgentSession
	p.waitUntil("the resume command is saved", func() bool {
		paths, _ := filepath.Glob(filepath.Join(p.dir, ".local/state/magmux/sessions/work.*.json"))
		if len(paths) == 0 {
			return false
		}
		data, _ := os.ReadFile(paths[0])
		file, err := saved.Decode(data)
		if err == nil && file.Panes[0].Resume != nil {
			line = file.Panes[0].Resume.Line
		}
		return id != "" && strings.Contains(line, id)
	})
	return strings.Replace(line, id, "ID", 1)
}

func TestResumeCommandRestoresConversationAndFlags(t *testing.T) {
	cases := map[string]struct{ args, expected string }{
		"claude": {
			"--allowedTools 'Bash(git *)' --model opus 'my first'",
			"claude --resume ID --allowedTools 'Bash(git *)' --model opus",
		},
		"codex": {"--no-daemon --sandbox read-only 'my first'", "codex resume ID --no-daemon --sandbox read-only"},
		"pi": {
			"-t read --append-system-prompt 'be brief' 'my first'",
			"pi --session ID -t read --append-system-prompt 'be brief'",
		},
		"gemini":   {"--approval-mode auto_edit -i 'my first'", "gemini --resume ID --approval-mode auto_edit"},
		"opencode": {"--agent plan --prompt 'my first'", "opencode --session ID --agent plan"},
	}
	runForEachAgent(t, func(t *testing.T, a agentSpec) {
		s, started := newSession(t), a
		started.args = cases[a.name].args
		first := s.attach(s.formatLaunchCommand(started, piToken))
		s.waitUntil("the first prompt is answered", func() bool {
			return first.getState().Response == formatMockAnswer("my first")
		})
		id, line := first.getState().AgentSession, first.readResumeLine()
		expect.Equal(t, "the resume command", line, cases[a.name].expected)
		s.openAgent(a).askAndCheckAnswer("a later conversation")
		_, err := s.ClosePane(s.newContext(), sockapi.ClosePaneArgs{PaneArgs: first.args()})
		s.expectNoError(err)

		a.args = strings.TrimPrefix(strings.Replace(line, "ID", id, 1), a.name)
		resumed := s.openAgent(a)
		resumed.askAndCheckAnswer("my second")
		resumed.expectTranscript("my first", "my second")
		s.expectPrompts("my first", "a later conversation", "my second")
	})
}

// helpOption matches the names of one option in a --help text, and what follows them.
var helpOption = regexp.MustCompile(`(?m)^ {2,6}(--?\w[-\w]*(?:, -[-\w]+)*)( <[^\n]*?>| \[[^\n]*?\])?`)

// yargsType matches the type at the end of a description, which may be on a later line.
var yargsType = regexp.MustCompile(`\[(boolean|string|number|array)\]`)

func TestEveryFlagInTheHelpIsKnown(t *testing.T) {
	runForEachAgent(t, func(t *testing.T, a agentSpec) {
		a.args = "--help"
		output, err := exec.Command("sh", "-c", newSession(t).formatLaunchCommand(a)).CombinedOutput()
		expect.NoError(t, err)
		help := string(output)
		matches := helpOption.FindAllStringSubmatchIndex(help, -1)
		expect.Equal(t, "the help lists options", len(matches) > 10, true)
		adapter, _ := agent.DetectAgent([]agent.Program{{Name: a.name}})
		for _, match := range matches {
			expected := match[4] >= 0
			if kind := yargsType.FindString(help[match[0]:]); kind != "" {
				expected = kind != "[boolean]"
			}
			for name := range strings.SplitSeq(help[match[2]:match[3]], ", ") {
				takesValue, isKnown := adapter.DescribeFlag(name)
				if !isKnown || takesValue != expected {
					t.Errorf("%s: known is %t and takesValue is %t, expected true and %t",
						name, isKnown, takesValue, expected)
				}
			}
		}
	})
}
