package settings

import (
	"errors"
	"fmt"
	"os"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"magmux/model/layout"
	"magmux/sockapi/sanitize"
)

func checkBinding(binding string) error {
	if strings.Contains(binding, "nonsense") {
		return errors.New("no such action")
	}
	return nil
}

func modifyDefaults(change func(*Settings)) Settings {
	s := Default()
	change(&s)
	return s
}

func expectParsed(t *testing.T, file string, expected Settings, expectedProblems ...string) {
	t.Helper()
	actual, problems, err := Parse([]byte(file), checkBinding)
	if err != nil || !reflect.DeepEqual(actual, expected) || !slices.Equal(problems, expectedProblems) {
		t.Errorf("%s\n  actual %+v %q %v\nexpected %+v %q", file, actual, problems, err, expected, expectedProblems)
	}
}

const completeFile = `{
  "layout": "tall", "scrollback": 20000, "master_ratio": 0.6, "master_count": 2, "term": "screen-256color",
  "auto_spiral_min": {"cols": 200, "rows": 40}, "prefix": "C-b", "show_keys": true,
  "keys": {"normal": {"É": "toggle_zoom", "q": null}, "prefix": {"Space": ":capture Notes.txt"}},
  "hooks": {"exit": "a // b", "blocked": "b", "turn": "c", "bell": "d"}
}`

func TestParseAcceptsEveryEncodingAndSpelling(t *testing.T) {
	expected := modifyDefaults(func(s *Settings) {
		s.Layout = "tall"
		s.Scrollback = new(20000)
		s.Term = "screen-256color"
		s.MasterPercent, s.MasterCount = 60, 2
		s.SpiralCols, s.SpiralRows = 200, 40
		s.Prefix = "ctrl+b"
		s.ShowKeys = true
		s.Keys.Normal = map[string]string{"É": "toggle_zoom", "q": ""}
		s.Keys.Prefix = map[string]string{"space": ":capture Notes.txt"}
		s.Hooks = map[Hook]string{OnExit: "a // b", OnBlocked: "b", OnTurn: "c", OnBell: "d"}
	})
	little, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(completeFile)
	big, _ := unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String(completeFile)
	commented := "/* mine */" + strings.ReplaceAll(completeFile, ",\n", ", // why\n") + "// the end"
	for _, file := range []string{
		completeFile, "\ufeff" + completeFile, little, big, commented,
		strings.ReplaceAll(commented, "\n", "\r\n"), strings.ReplaceAll(commented, "\n", "\r"),
		strings.ReplaceAll(completeFile, "}", ",}"),
		strings.NewReplacer(
			"master_ratio", "masterRatio", "show_keys", "Show-Keys", "tall", " TA ", "toggle", "Toggle", "exit", "EXIT",
		).Replace(completeFile),
		strings.NewReplacer("20000", `"20000"`, "true", `"True"`, "200,", "2e2,", "40", "40.0").Replace(completeFile),
	} {
		expectParsed(t, file, expected)
	}
}

func TestEmptyFileYieldsDefaults(t *testing.T) {
	for _, file := range []string{
		"", " \n", "\ufeff", "// later", "{}", `{"layout": null, "keys": null, "hooks": {"exit": " ", "bell": null}}`,
	} {
		expectParsed(t, file, Default())
	}
}

func TestParseMasterRatio(t *testing.T) {
	for text, percent := range map[string]int{
		"0.1": 10, "0.9": 90, "0.57": 57, "0.666": 67, "60": 60, `"60 %"`: 60, `"0.6"`: 60,
	} {
		expectParsed(t, `{"master_ratio": `+text+`}`, modifyDefaults(func(s *Settings) { s.MasterPercent = percent }))
	}
	for _, text := range []string{
		"0", "0.05", "0.95", "1", "5", "91", "-0.5", "1e999", `"NaN"`, `"0.6%"`, `"0,6"`, "true",
	} {
		expectParsed(
			t, `{"master_ratio": `+text+`}`, Default(),
			`line 1: skipped "master_ratio": it must be from 0.1 to 0.9, or a percentage from 10 to 90`,
		)
	}
}

func TestInvalidEntryIsReportedAndSkipped(t *testing.T) {
	const unknownKey = "unknown key; write one character, or a name such as C-x, Alt-x, Tab, Enter, Space, Esc or F5"
	for entry, expected := range map[string]string{
		`"scrolback": 5`:                `"scrolback": unknown name; did you mean "scrollback"?`,
		`"hooks": {"finished": "x"}`:    `"hooks.finished": unknown name; valid names are bell, blocked, exit, turn`,
		`"auto_spiral_min": {"col": 5}`: `"auto_spiral_min.col": unknown name; did you mean "cols"?`,
		`"auto_spiral_min": [1, 2]`:     `"auto_spiral_min": it must be an object, in braces, not a list`,
		`"scrollback": -1`:              `"scrollback": it must be a whole number from 0 to 10000000`,
		`"scrollback": 1.5`:             `"scrollback": it must be a whole number from 0 to 10000000`,
		`"master_count": 0`:             `"master_count": it must be a whole number from 1 to 99`,
		`"layout": "c"`:                 `"layout": layout "c" could be columns or centered`,
		`"layout": {}`:                  `"layout": it must be a single value, not an object`,
		`"show_keys": "maybe"`:          `"show_keys": it must be true or false`,
		`"prefix": "Hyper-x"`:           `"prefix": ` + unknownKey,

		`"prefix": "C-i"`: `"prefix": "C-i" would intercept ordinary typing: terminals send it for Tab`,

		`"keys": "vim"`:                   `"keys": it must be an object, in braces, not a string`,
		`"keys": {"normal": {"zz": "x"}}`: `"keys.normal.zz": ` + unknownKey,

		`"keys": {"normal": {"z": 1}}`: `"keys.normal.z": it must be an action, a :command or null, not a number`,

		`"keys": {"normal": {"z":"nonsense"}}`: `"keys.normal.z": no such action`,
		`"keys": {"normal": {"i": null}}`:      `"keys.normal.i": the key is reserved: it leaves normal mode`,
		`"keys": {"normal": {"9": "x"}}`:       `"keys.normal.9": the key is reserved: it focuses a pane`,
		`"keys": {"prefix": {"Escape": "x"}}`:  `"keys.prefix.Escape": the key is reserved: it enters normal mode`,
		`"keys": {"prefix": {":": "x"}}`:       `"keys.prefix.:": the key is reserved: it opens the prompt`,
		`"keys": {"prefix": {"C-g": "x"}}`:     `"keys.prefix.C-g": the key is reserved: it is the prefix`,
		`"hooks": {"exit": ["ls"]}`:            `"hooks.exit": it must be a command line, in quotes, not a list`,
		`"hooks": {"exit": "a\u0000"}`:         `"hooks.exit": a command must not contain a NUL`,
		"\"hooks\": {\"exit\": \"caf\xe9\"}":   `"hooks.exit": it is not UTF-8: save the file as UTF-8`,
	} {
		expectParsed(
			t, "{\r\n"+entry+",\r\n\"master_ratio\": 0.7}", modifyDefaults(func(s *Settings) { s.MasterPercent = 70 }),
			"line 2: skipped "+expected,
		)
	}
}

func TestKeyNamesAreCanonicalized(t *testing.T) {
	for written, name := range map[string]string{
		"C-x": "ctrl+x", "c-X": "ctrl+x", "Ctrl+x": "ctrl+x", `\u0018`: "ctrl+x", "Tab": "tab", "ENTER": "enter",
		" ": "space", "Esc": "esc",
		"Z": "Z", "shift-z": "Z", "-": "-", "+": "+", "C--": "ctrl+-", "Alt-h": "alt+h", "Shift-Tab": "shift+tab",
		"F5": "f5", "0": "0", "é": "é",
	} {
		expectParsed(
			t, `{"keys": {"normal": {"`+written+`": "x"}}}`,
			modifyDefaults(func(s *Settings) { s.Keys.Normal = map[string]string{name: "x"} }),
		)
	}
}

func TestParsePrefix(t *testing.T) {
	for written, name := range map[string]string{
		"C-Space": "ctrl+space", "C-@": "ctrl+space", "C-]": "ctrl+]", "Alt-a": "alt+a", "F12": "f12",
	} {
		expectParsed(t, `{"prefix": "`+written+`"}`, modifyDefaults(func(s *Settings) { s.Prefix = name }))
	}
	for _, written := range []string{
		"a", "A", "`", "Space", "Tab", "Enter", "Esc", "Up", "Shift-Tab", "Backspace", "C-m", "C-[", "C-j", "C-h",
	} {
		actual, problems, _ := Parse([]byte(`{"prefix": "`+written+`"}`), checkBinding)
		if actual.Prefix != "ctrl+g" || len(problems) != 1 ||
			!strings.Contains(problems[0], "would intercept ordinary typing") {
			t.Errorf("%s: %q, %q", written, actual.Prefix, problems)
		}
	}
	expectParsed(t, `{"keys": {"prefix": {"C-b": "x", "C-g": "y"}}, "prefix": "C-b"}`,
		modifyDefaults(func(s *Settings) { s.Prefix, s.Keys.Prefix = "ctrl+b", map[string]string{"ctrl+g": "y"} }),
		`line 1: skipped "keys.prefix.C-b": the key is reserved: it is the prefix`)
}

func TestLastDuplicateEntryApplies(t *testing.T) {
	expectParsed(t, `{"layout": "tall",
		"keys": {"normal": {"C-x": "a",
			"ctrl+x": "b"}},
		"keys": {"prefix": {"y": "c"}},
		"Layout": "grid",
		"layout": "c"}`,
		modifyDefaults(func(s *Settings) {
			s.Layout = "grid"
			s.Keys = Keys{Normal: map[string]string{"ctrl+x": "b"}, Prefix: map[string]string{"y": "c"}}
		}),
		`line 1: skipped "layout": a later entry overrides it`,
		`line 2: skipped "keys.normal.C-x": a later entry overrides it`,
		`line 6: skipped "layout": layout "c" could be columns or centered`)
}

func TestInvalidFileYieldsDefaults(t *testing.T) {
	const missingComma = "{\n  \"layout\": \"tall\"\n  \"prefix\": \"C-b\"\n}"
	for file, expected := range map[string]string{
		missingComma: `line 3, column 3: invalid character '"' after object value (expecting ',' or '}')`,

		`{"scrollback": 20,000}`:           "line 1, column 19: invalid literal: 000",
		`{"layout": "tall"`:                "line 2, column 1: parsing object after value: unexpected EOF",
		`["tall"]`:                         `it must hold one JSON object, as in {"layout": "tall"}`,
		"{\x00}\x00":                       "it is not text: save it as UTF-8",
		strings.Repeat(" ", MaxFileSize+1): "it is larger than 256 KiB",
	} {
		actual, _, err := Parse([]byte(file), checkBinding)
		if fmt.Sprint(err) != expected || !reflect.DeepEqual(actual, Default()) {
			t.Errorf("%.80q: actual %+v, %v", file, actual, err)
		}
	}
}

func TestProblemsAreBounded(t *testing.T) {
	_, problems, _ := Parse([]byte("{"+strings.Repeat(`"x":1,`, 1000)+"}"), checkBinding)
	if len(problems) != 21 || problems[20] != "skipped 980 more" {
		t.Errorf("actual %q", problems)
	}
}

// The names come from the parser's error message for an unknown name.
func TestDocsListEverySetting(t *testing.T) {
	page, err := os.ReadFile(pagePath)
	if err != nil {
		t.Fatal(err)
	}
	const unknownMember = `{"zzzzzzzzzz": 1}`
	for _, form := range []string{"%s", `{"keys": %s}`, `{"hooks": %s}`, `{"auto_spiral_min": %s}`} {
		_, problems, _ := Parse(fmt.Appendf(nil, form, unknownMember), checkBinding)
		_, names, _ := strings.Cut(problems[0], "valid names are ")
		for _, name := range strings.Split(names, ", ") {
			if !regexp.MustCompile("(?m)^\\|.*`"+name+"`").Match(page) || name == "" {
				t.Errorf("no table has %q", name)
			}
		}
	}
}

// The layout setting links to the table in docs/keys.md.
func TestDocsListEveryLayout(t *testing.T) {
	page, err := os.ReadFile("../../docs/keys.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range layout.ListNames() {
		if !regexp.MustCompile("(?m)^\\|[^|]*`" + name + "`").Match(page) {
			t.Errorf("no table has the layout %q", name)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, seed := range []string{
		completeFile, "\xff\xfe{\x00}\x00", `{"\u001b[2J": /**/ [1,], "prefix": "C-\u0001"}`, "{\"a\x1b\n",
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, file []byte) {
		s, problems, err := Parse(file, checkBinding)
		for _, line := range append(problems, fmt.Sprint(err)) {
			if line != sanitize.SanitizeLine(line) || len(line) > 2000 {
				t.Errorf("not a short sanitized line: %q", line)
			}
		}
		if s.MasterPercent < 10 || s.MasterPercent > 90 || s.MasterCount < 1 || s.SpiralCols < 0 ||
			s.Scrollback != nil && *s.Scrollback < 0 {
			t.Errorf("out of range: %+v", s)
		}
		for _, bindings := range []map[string]string{s.Keys.Normal, s.Keys.Prefix} {
			for _, reserved := range []string{"", ":", "1", s.Prefix} {
				if _, bound := bindings[reserved]; bound {
					t.Errorf("%q is bound", reserved)
				}
			}
		}
	})
}
