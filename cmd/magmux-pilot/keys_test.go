package main

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"magmux/cmd/magmux/agenttest/mock"
	"magmux/sockapi/expect"
)

func TestEchoedKeyIsRedacted(t *testing.T) {
	runForEachAPI(t, func(t *testing.T, startAPI startAPIFunc) {
		r := startFakeAgent(t)
		output := r.startPilot(startAPI(t, func(turn mock.Turn) mock.Reply {
			if len(turn.Results) == 0 {
				return newToolCall("send_to_session", sendArgs{"use " + testKey})
			}
			return newToolCall("finish", finishArgs{true, "\x1b]0;title\a used " + testKey})
		}), "--goal", "try "+testKey).expectExit(0)
		expectNotContains(t, output, "\x1b")
		r.expectRunFinished(false, "used [key]")
		failingScript := newConstantScript(mock.Reply{Status: http.StatusBadRequest, Text: "not with " + testKey})
		output += r.startPilot(startAPI(t, failingScript)).expectExit(1)
		output += r.startPilot(startAPI(t, nil), testKey).expectExit(2)
		ledger := r.expectRunFinished(true, "not with [key]")
		expectNotContains(t, fmt.Sprint(output, *ledger.Run, ledger.Entries, r.readFile("prompts")), testKey)
	})
}

func TestKeyInAgentOutputIsNotSentToModel(t *testing.T) {
	t.Parallel()
	r := startFakeAgent(t)
	expect.NoError(t, os.WriteFile(filepath.Join(r.dir, "secret"), []byte(testKey), 0o600))
	output := r.startPilot(startAnthropicAPI(t, func(turn mock.Turn) mock.Reply {
		expectNotContains(t, fmt.Sprint(turn), testKey)
		return newInstructionScript("reveal")(turn)
	})).expectExit(0)
	expectContains(t, output, "did [key]")
}

func TestRejectedKeyIsNeverQuoted(t *testing.T) {
	runForEachAPI(t, func(t *testing.T, startAPI startAPIFunc) {
		r, env := startFakeAgent(t), startAPI(t, nil)
		env[1] = strings.Replace(env[1], "sk-test", "sk-wrong", 1)
		for _, output := range []string{r.startPilot(env).expectExit(1), r.startPilot(env, "--check").expectExit(1)} {
			expectContains(t, output, "refused the key in")
			expectNotContains(t, output, "sk-wrong")
		}
		r.expectRunFinished(true, "refused the key in")
	})
}

func TestCheckListsAvailableModels(t *testing.T) {
	runForEachAPI(t, func(t *testing.T, startAPI startAPIFunc) {
		output := startProcess(t, startAPI(t, nil), os.Args[0], "--check", "--model", "other").expectExit(0)
		expectContains(t, output, "/test-model", "_API_KEY is not set", "a run would use")
		expectNotContains(t, output, testKey)
	})
}

func TestResolveModel(t *testing.T) {
	for _, c := range []struct{ anthropicKey, openAIURL, given, expected string }{
		{"k", "", "", defaultModel},
		{"k", "http://localhost/v1", "bare", "anthropic/bare"},
		{"k", "http://localhost/v1", "openai/vendor/name", "openai/vendor/name"},
		{"", "http://localhost/v1", "vendor/name", "openai/vendor/name"},
		{"", "http://localhost/v1", "", "no default model"},
		{"", "http://localhost/v1", "anthropic/name", "needs ANTHROPIC_API_KEY"},
		{"", "http://user:hunter2@localhost/v1", "name", "no user, password or query"},
		{"", "", "", "no endpoint is set up"},
	} {
		t.Setenv("ANTHROPIC_API_KEY", c.anthropicKey)
		t.Setenv("ANTHROPIC_BASE_URL", "")
		t.Setenv("OPENAI_API_KEY", "")
		t.Setenv("OPENAI_BASE_URL", c.openAIURL)
		if m, err := resolveModel(c.given); err != nil {
			expectContains(t, err.Error(), c.expected)
		} else {
			expect.Equal(t, "model", m.String(), c.expected)
		}
	}
}
