package eventloop

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"magmux/model/effect"
	"magmux/sockapi"
)

func TestStateDirectoryFollowsEnvironment(t *testing.T) {
	for _, c := range []struct{ stateHome, home, expected string }{
		{"/x", "/h", "/x/magmux"}, {"relative", "/h", "/h/.local/state/magmux"}, {"", "", ""},
	} {
		t.Setenv("XDG_STATE_HOME", c.stateHome)
		t.Setenv("HOME", c.home)
		actual, err := sockapi.GetStateDirectory()
		if actual != c.expected || (err != nil) != (c.expected == "") {
			t.Errorf("%+v: actual %q, %v", c, actual, err)
		}
	}
}

func TestCapturesArePrivateAndNeverOverwrite(t *testing.T) {
	home := t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("XDG_STATE_HOME", home+"/state")
	if err := os.Symlink("elsewhere", home+"/link"); err != nil {
		t.Fatal(err)
	}
	const captured = "captured to ~/state/magmux/captures/"
	expectedFiles := map[string]string{}
	for i, c := range []struct{ path, name, expected string }{
		{"", "api-1.txt", captured + "api-1.txt"},
		{"", "api-1", captured + "api-1-2.txt"},
		{"", "../é b", captured + "---é-b.txt"},
		{"", "a" + strings.Repeat("é", 200), captured + "a" + strings.Repeat("é", 99) + ".txt"},
		{"~/notes/run.log", "n", "captured to ~/notes/run.log"},
		{home + "/notes", "n", "captured to ~/notes/n.txt"},
		{"~/new/", "n", "captured to ~/new/n.txt"},
		{"~/notes/run.log", "n", "not captured: there is already a file ~/notes/run.log"},
		{"~/link", "n", "not captured: there is already a file ~/link"},
		{"~/notes/run.log/x", "n", "not captured: mkdir ~/notes/run.log: not a directory"},
	} {
		text := strings.Repeat("row\n", i)
		result := writeCapture(effect.SaveCapture{Path: c.path, Name: c.name, Text: []byte(text)})
		if result.Text != c.expected || result.Failed != strings.HasPrefix(c.expected, "not") {
			t.Errorf("%+v: actual %+v", c, result)
		}
		if path, ok := strings.CutPrefix(c.expected, "captured to ~"); ok {
			expectedFiles[home+path] = text
		}
	}
	for path, expected := range expectedFiles {
		actual, err := os.ReadFile(path)
		if err != nil || string(actual) != expected {
			t.Fatalf("%s: actual %q, %v; expected %q", path, actual, err, expected)
		}
		for path, mode := range map[string]os.FileMode{path: 0o600, filepath.Dir(path): 0o700} {
			if info, _ := os.Stat(path); info.Mode().Perm() != mode {
				t.Errorf("%s has mode %v, expected %v", path, info.Mode(), mode)
			}
		}
	}
}
