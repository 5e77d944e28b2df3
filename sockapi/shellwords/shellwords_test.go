package shellwords

import (
	"os/exec"
	"strings"
	"testing"
)

func runShell(t *testing.T, text string) string {
	t.Helper()
	output, err := exec.CommandContext(t.Context(), "/bin/sh", "-c", text).Output()
	if err != nil {
		t.Fatal(err)
	}
	return string(output)
}

func TestQuotedWordsRoundTripThroughShell(t *testing.T) {
	words := []string{"plain", "", "two words", "it's", `$HOME "x" \ *`, "a\nb", "~", "語"}
	actual, expected := runShell(t, "printf '%s|' "+Quote(words...)), strings.Join(words, "|")+"|"
	if actual != expected {
		t.Fatalf("actual %q, expected %q", actual, expected)
	}
}
