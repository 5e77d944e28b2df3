package e2e

import (
	"encoding/json/jsontext"
	"fmt"
	"strings"
	"testing"

	"magmux/panes/term"
	"magmux/sockapi/expect"
)

// replayCast validates and replays an asciicast, and returns every screen that it showed and its sizes.
func replayCast(t *testing.T, cast string) (screens string, sizes []string) {
	t.Helper()
	lines := strings.Split(strings.TrimSuffix(cast, "\n"), "\n")
	header := decodeJSON[struct{ Version, Width, Height int }](t, []byte(lines[0]))
	expect.Equal(t, "the header", fmt.Sprint(header), "{2 80 24}")
	player := term.New(new(term.Parser), term.Options{Cols: header.Width, Rows: header.Height})
	var last float64
	for _, line := range lines[1:] {
		event := decodeJSON[[3]jsontext.Value](t, []byte(line))
		timestamp := decodeJSON[float64](t, event[0])
		code := decodeJSON[string](t, event[1])
		data := decodeJSON[string](t, event[2])
		if timestamp < last {
			t.Errorf("time goes back from %v to %v", last, timestamp)
		}
		last = timestamp
		if code == "r" {
			var cols, rows int
			_, err := fmt.Sscanf(data, "%dx%d", &cols, &rows)
			expect.NoError(t, err)
			player.Resize(cols, rows)
			sizes = append(sizes, data)
			continue
		}
		expect.Equal(t, "the code", code, "o")
		player.Write([]byte(data))
		screens += string(player.AppendText(nil, 0, player.TextEnd(), term.TextOptions{})) + "\n"
	}
	expect.Equal(t, "replies from the viewer's terminal", string(player.TakeReplies()), "")
	expect.Equal(t, "it ends on the alternate screen", player.IsAlternateScreen(), false)
	return screens, sizes
}

func TestRecordingFollowsItsTerminal(t *testing.T) {
	t.Parallel()
	d := newAttachFixture(t)
	other := d.startDetached("other")
	attachClient := d.startAttached("work", "--record", "demo.cast")
	work := d.connect("work")
	attachClient.term.resize(100, 30)
	work.waitForSize(0, 100, 30)
	attachClient.term.pressKeys("echo 世界 $((6*7))\r")
	attachClient.term.waitForText("世界 42")
	work.call("switch", jsonObject{"to": "other"})
	attachClient.term.waitForText("this is other")
	other.call("detach", nil)
	attachClient.waitForExit()

	cast := d.readFile("demo.cast")
	screens, sizes := replayCast(t, cast)
	expectContains(t, screens, "this is work", "世界 42", "this is other")
	expect.Equal(t, "sizes", sizes, []string{"80x24", "100x30", "100x30"})
	expectContains(t, d.runScript("ls -l demo.cast").stdout, "-rw-------")
	expectContains(t, d.attach("work", "--record", "demo.cast").waitForExit().stderr, "file already exists")
	expect.Equal(t, "the recording", d.readFile("demo.cast"), cast)
}

func TestForegroundSessionRecordsToo(t *testing.T) {
	t.Parallel()
	s := startOnTerminal(t, "--record", "demo.cast", "-e", "echo hello; "+idleCommand)
	s.term.waitForText("hello")
	s.terminate()
	screens, _ := replayCast(t, s.waitForFile("demo.cast"))
	expectContains(t, screens, "hello")
	expectContains(t, launchOptions{}.run(t, "--record", "demo.cast").stderr, "--record needs a terminal")
}
