package saved

import (
	"bytes"
	"os"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"

	"magmux/sockapi/expect"
)

// readFixture returns a file written by the first release. The file must never be edited.
func readFixture(t testing.TB) []byte {
	t.Helper()
	return must(os.ReadFile("testdata/version1.json"))
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func newExampleSession() Session {
	newLeaf := func(id int) *Node { return &Node{Pane: &id} }
	return Session{
		Version: 1, SavedAt: time.Date(2027, 1, 2, 11, 0, 0, 0, time.UTC), Dir: "/home/me/shop",
		Layout: "split", Master: Master{Percent: 60, Count: 2}, StatusBar: StatusBarShown, Focus: 2,
		Panes: []Pane{
			{ID: 0, UID: "5f3a9c1e7b2d4086-0", Label: "agent", Dir: "/home/me/shop/api",
				Command: &Command{Line: "cd api && claude", Dir: "/home/me/shop"},
				Resume: &Command{
					Line: "claude --resume 6df24723-a22c-4ab6-9839-1ea12eaf143c", Dir: "/home/me/shop/api",
				}},
			{ID: 2, UID: "5f3a9c1e7b2d4086-2", Label: "café", Dir: "/home/me/shop/web", SilenceSeconds: 30,
				Command: &Command{Line: "npm ci\nnpm run dev", Dir: "/home/me/shop/web", EnvNames: []string{"PORT"}}},
			{ID: 5, UID: "c01dbeef12345678-1", Dir: "/etc", Private: true},
			{ID: 6, UID: "5f3a9c1e7b2d4086-6", Label: "drawer", Drawer: ShellDrawer, Dir: "/home/me"},
			{
				ID: 7, UID: "5f3a9c1e7b2d4086-7", Label: "claude-drawer", Drawer: ClaudeDrawer, Dir: "/home/me/shop",
				Resume: &Command{Line: "claude", Dir: "/home/me/shop"},
			},
		},
		Tree: &Node{Split: SideBySide, Ratio: 0.6, Second: &Node{Panel: true}, First: &Node{
			Split: Stacked, Ratio: 0.25, First: newLeaf(0),
			Second: &Node{Split: SideBySide, Ratio: 0.5, First: newLeaf(2), Second: newLeaf(5)},
		}},
	}
}

func TestVersion1DecodesInEveryEncoding(t *testing.T) {
	file := readFixture(t)
	changeCase := strings.NewReplacer("split", "SPLIT", "stacked", "Stacked ", "shown", "Shown", "shell", "Shell")
	for name, file := range map[string][]byte{
		"as written": file,
		"other case": []byte(changeCase.Replace(string(file))),
		"BOM, CRLF":  append([]byte("\ufeff"), bytes.ReplaceAll(file, []byte("\n"), []byte("\r\n\r\n"))...),
		"UTF-16":     must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().Bytes(file)),
	} {
		expect.Equal(t, name, must(Decode(file)), newExampleSession())
	}
	expect.Equal(t, "encoded file", string(must(Encode(newExampleSession()))), string(file))
}

func TestInvalidUTF8IsSavedInVersion2(t *testing.T) {
	s := newExampleSession()
	s.Version, s.Dir, s.Panes[0].Command.Line = 2, "/home/\xfcber", "cat \xe4"
	expect.Equal(t, "the session", must(Decode(must(Encode(s)))), s)
}

func TestDecodeReportsCauseOfInvalidFile(t *testing.T) {
	for _, c := range []struct{ old, new, expected string }{
		{`"version": 1`, `"version": 3, "panes": 7`, "from a newer magmux, in format 3"},
		{`"version": 1,`, ``, "no version"},
		{`"focus": 2,`, `"focus": 2`, "line 12: invalid character"},
		{`"focus": 2`, `"focus": "2"`, "line 11: unexpected string"},
		{`"private"`, `"privat"`, `unknown field "privat"`},
		{`café`, "caf\xe9", "not UTF-8"},
		{`"layout": "split"`, `"layout": "round"`, `not "round"`},
		{`"percent": 60`, `"percent": 5`, "master.percent must be from 10 to 90"},
		{`"id": 5`, `"id": 2`, "pane 2 has the same id"},
		{`"id": 5`, `"id": -1`, "negative"},
		{`"drawer": "claude"`, `"drawer": "shell"`, "drawer as another"},
		{`"drawer": "shell",`, ``, "pane 6 is not in the tree"},
		{`"pane": 5`, `"pane": 2`, "pane 2 appears twice"},
		{`"pane": 5`, `"panel": true`, "the only panel"},
		{`0.25`, `1`, "ratio must be between"},
		{`"/etc"`, `"etc"`, "pane 5: dir must be an absolute path"},
		{`"café"`, `"12"`, "all digits"},
		{`"line": "claude",`, `"line": "claude\rreboot",`, "resume contains a control character"},
		{`npm ci`, `\u0000`, "NUL"},
		{`npm ci`, strings.Repeat("x", MaxFileSize), "larger than 16 MiB"},
	} {
		_, err := Decode(bytes.Replace(readFixture(t), []byte(c.old), []byte(c.new), 1))
		if err == nil || !strings.Contains(err.Error(), c.expected) {
			t.Errorf("with %.40s: actual %v, expected %q", c.new, err, c.expected)
		}
	}
}

func FuzzDecode(f *testing.F) {
	f.Add(readFixture(f))
	f.Add(
		[]byte(`{"version":1,"layout":"tall","master":{"percent":50,"count":1},"panes":[{"id":0}],"tree":{"pane":0}}`),
	)
	f.Fuzz(func(t *testing.T, file []byte) {
		s, err := Decode(file)
		if err != nil {
			return
		}
		s.SavedAt = time.Time{} // Go parses some time zones that it cannot encode
		written := must(Encode(s))
		expect.Equal(t, "a second round", string(must(Encode(must(Decode(written))))), string(written))
	})
}
