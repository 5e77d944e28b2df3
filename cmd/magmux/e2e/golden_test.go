package e2e

import (
	"bufio"
	"net"
	"os"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/charmbracelet/x/exp/golden"

	"magmux/sockapi/expect"
)

// variableValue matches a JSON member whose value differs between runs.
var variableValue = regexp.MustCompile(`("(?:at|\w+At|uid|pid|duration|durationMs|cwd)": ?)("[^"]*"|\d+)`)

// inspectedMember matches a member that is present only if a foreground poll ran while the process did.
var inspectedMember = regexp.MustCompile(`,\s*"(?:command|cwd)": ?"[^"]*"`)

// maskVariableValues leaves only the bytes of text that are the same in every run.
func maskVariableValues(text string) []byte {
	return []byte(variableValue.ReplaceAllString(inspectedMember.ReplaceAllString(text, ""), "${1}MASKED"))
}

// TestGoldenSessionBytes compares what the binary writes to a socket and to --results with testdata, byte for byte.
func TestGoldenSessionBytes(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t, nil)
	w.expectOutput(`COLUMNS=100 LINES=30 magmux start -s work --results results.json \
		-e 'exit 3' --label '<a> & 語' -e 'exit 0'
		magmux wait 1 --exit; magmux wait 0 --exit || true`, "work\n")
	conn, err := net.Dial("unix", w.path("magmux-work.sock"))
	expect.NoError(t, err)
	t.Cleanup(func() { _ = conn.Close() })
	expect.NoError(t, conn.SetDeadline(time.Now().Add(time.Minute)))
	_, err = conn.Write([]byte(`{"type":"pilot","event":"start","goal":"<green>","id":"a"}
{"type":"send","pane":0,"text":"x","id":{"n": 2}}
{"type":"status","text":"no id, so no reply"}
{"type":"shutdown","id":3}
`))
	expect.NoError(t, err)
	var received strings.Builder
	_, err = bufio.NewReader(conn).WriteTo(&received)
	expect.NoError(t, err)
	results, err := os.ReadFile(w.path("results.json"))
	expect.NoError(t, err)

	t.Run("socket", func(t *testing.T) { golden.RequireEqual(t, maskVariableValues(received.String())) })
	t.Run("results", func(t *testing.T) { golden.RequireEqual(t, maskVariableValues(string(results))) })
}
