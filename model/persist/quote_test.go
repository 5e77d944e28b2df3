package persist

import (
	"os/exec"
	"testing"

	"magmux/sockapi/expect"
	"magmux/sockapi/sanitize"
)

func TestQuotedResumeCommandRoundTripsThroughShells(t *testing.T) {
	args := []string{
		"", "../shared lib", "it's", `{"a":"b\"c"}`, `end\`, "$HOME `id` !! *", "~", "=x", "-line one\nline\ttwo 100%",
		"\x1b[31m\x9b\xff é", "a\x15b\n1",
	}
	line := quoteForPrompt(append([]string{"printf", "<%s>"}, args...))
	expect.Equal(t, "the line without control characters", sanitize.SanitizeLine(line), line)
	var expected string
	for _, arg := range args {
		expected += "<" + arg + ">"
	}
	for _, shell := range []string{"sh", "bash", "zsh", "fish"} {
		if _, err := exec.LookPath(shell); err != nil && shell != "sh" {
			continue
		}
		output, err := exec.Command(shell, "-c", line).Output()
		expect.NoError(t, err)
		expect.Equal(t, shell+"'s arguments", string(output), expected)
	}
}
