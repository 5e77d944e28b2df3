package main

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"magmux/model"
	"magmux/model/session"
	"magmux/model/settings"
	"magmux/sockapi/expect"
)

func newSettingSource(t *testing.T, path string, isExplicit bool) *settingSource {
	t.Setenv("MAGMUX_SCROLLBACK", "")
	t.Setenv("MAGMUX_LAYOUT", "")
	return &settingSource{path: path, isExplicit: isExplicit, fileSettings: settings.Default()}
}

func TestConfigPath(t *testing.T) {
	t.Chdir("/")
	for _, c := range []struct{ explicitPath, base, home, expected string }{
		{"mine.json", "/x", "/h", "/mine.json"},
		{"", "/x", "/h", "/x/magmux/config.json"},
		{"", "relative", "/h", "/h/.config/magmux/config.json"},
		{"", "", "", ""},
	} {
		t.Setenv("MAGMUX_CONFIG", c.explicitPath)
		t.Setenv("XDG_CONFIG_HOME", c.base)
		t.Setenv("HOME", c.home)
		if actual, explicitPath := getConfigPath(); actual != c.expected || explicitPath != (c.explicitPath != "") {
			t.Errorf("%+v: actual %q, %v", c, actual, explicitPath)
		}
	}
}

func TestUnusableConfigPaths(t *testing.T) {
	t.Chdir(t.TempDir())
	expect.NoError(t, syscall.Mkfifo("fifo", 0o600))
	expect.NoError(t, os.Mkdir("dir", 0o700))
	expect.NoError(t, os.Symlink("missing", "link"))
	expect.NoError(t, os.WriteFile("huge", nil, 0o600))
	expect.NoError(t, os.Truncate("huge", 1<<32))
	for _, c := range []struct {
		path       string
		isExplicit bool
		expected   string
	}{
		{"", false, ""},
		{"absent", false, ""},
		{"huge/under", false, ""},
		{os.DevNull, true, ""},
		{"absent", true, "absent: not used: MAGMUX_CONFIG names it, but there is no such file"},
		{"link", false, "link: not used: it is a link to missing, which does not exist"},
		{"fifo", false, "fifo: not used: it is not a regular file"},
		{"dir", true, "dir: not used: it is a directory"},
		{"huge", true, "huge: not used: it is larger than 256 KiB"},
	} {
		loaded, _ := newSettingSource(t, c.path, c.isExplicit).load()
		if strings.Join(loaded.Problems, "\n") != c.expected {
			t.Errorf("%q: actual %q", c.path, loaded.Problems)
		}
	}
}

func TestSettingPrecedence(t *testing.T) {
	source := newSettingSource(t, filepath.Join(t.TempDir(), "config.json"), false)
	expect.NoError(t, os.WriteFile(source.path, []byte(`{"layout": "tall", "scrollback": 7}`), 0o600))
	for _, c := range []struct {
		flag, layoutVariable, rowsVariable, layout string
		rows, problems                             int
	}{
		{"grid", "wide", "0", "grid", 0, 0},
		{"", "wide", " 9 ", "wide", 9, 0},
		{"split", "", "", "split", 7, 0},
		{"", "round", "many", "tall", 7, 2},
	} {
		source.flags.layout = c.flag
		t.Setenv("MAGMUX_LAYOUT", c.layoutVariable)
		t.Setenv("MAGMUX_SCROLLBACK", c.rowsVariable)
		actual, _ := source.load()
		hasSettings := actual.Settings.Layout == c.layout && *actual.Settings.Scrollback == c.rows
		if !hasSettings || len(actual.Problems) != c.problems {
			t.Errorf("%+v: actual %+v", c, actual)
		}
	}
}

func TestReloadKeepsTheLastReadableFile(t *testing.T) {
	source := newSettingSource(t, filepath.Join(t.TempDir(), "config.json"), false)
	expect.NoError(t, os.WriteFile(source.path, []byte(`{"prefix": "C-b"}`), 0o600))
	source.load()
	expect.NoError(t, os.WriteFile(source.path, []byte(`{"prefix": C-a}`), 0o600))
	const problem = ": not used: line 1, column 12: invalid literal: C-a"
	actual, fullProblems := source.load()
	expect.Equal(t, "the prefix", actual.Settings.Prefix, "ctrl+b")
	expect.Equal(t, "the problems", actual.Problems, []string{"config.json" + problem})
	expect.Equal(t, "the problems with the full path", fullProblems, []string{source.path + problem})
	expect.NoError(t, os.Remove(source.path))
	actual, _ = source.load()
	if actual.Settings.Prefix != "ctrl+g" || actual.Problems != nil {
		t.Errorf("with no file: actual %+v", actual)
	}
}

func TestDocumentedConfigExampleIsValid(t *testing.T) {
	page, err := os.ReadFile("../../docs/configuration.md")
	expect.NoError(t, err)
	_, example, _ := strings.Cut(string(page), "```jsonc\n")
	example, _, _ = strings.Cut(example, "```")
	actual, problems, err := settings.Parse([]byte(example), model.CheckBinding)
	if err != nil || problems != nil || len(actual.Keys.Prefix) != 2 {
		t.Errorf("actual %+v, %q, %v", actual, problems, err)
	}
}

func BenchmarkNoConfigFile(b *testing.B) {
	b.Setenv("MAGMUX_CONFIG", "")
	b.Setenv("XDG_CONFIG_HOME", b.TempDir())
	for b.Loop() {
		new(settingFlags).configure(&session.Config{})
	}
}
