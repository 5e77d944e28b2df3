package model

import (
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"

	"magmux/model/command"
	"magmux/model/settings"
	"magmux/sockapi/expect"
)

// TestKeysPageMatchesKeymaps rewrites the page's tables when run with -update.
func TestKeysPageMatchesKeymaps(t *testing.T) {
	const path, marker = "../docs/keys.md", "<!-- Generated from here on: go test ./model -run KeysPage -update -->\n"
	keymaps := command.NewKeymaps(getParsingTable(), settings.Default())
	formatCode := func(text string) string {
		if text == "" {
			return ""
		}
		return "`" + strings.ReplaceAll(text, "|", `\|`) + "`"
	}
	var tables strings.Builder
	commands := keymaps.Table.Named()
	for i, entry := range commands {
		isGeneral := entry.Section < command.ScrollSection
		if i == 0 || entry.Section != commands[i-1].Section {
			fmt.Fprintf(&tables, "\n### %s\n\n", entry.Section)
			if isGeneral {
				tables.WriteString("| Keys | Command | Action | |\n|---|---|---|---|\n")
			} else {
				tables.WriteString("| Keys | |\n|---|---|\n")
			}
		}
		for _, row := range keymaps.Describe(entry) {
			if !isGeneral {
				fmt.Fprintf(&tables, "| %s | %s |\n", formatCode(row.Keys), row.Text)
				continue
			}
			name := entry.Name
			if _, text, hasText := strings.Cut(row.Line, " "); hasText && row.Text != entry.Help {
				name += ":" + text
			} else if entry.Words == "" && entry.Argument.Usage != "" {
				name += ":" + entry.Argument.Usage
			}
			fmt.Fprintf(&tables, "| %s | %s | %s | %s |\n",
				formatCode(row.Keys), formatCode(row.Line), formatCode(name), row.Text)
		}
	}
	page, err := os.ReadFile(path)
	prose, actual, found := strings.Cut(string(page), marker)
	if err != nil || !found {
		t.Fatalf("%s has no marker: %v", path, err)
	}
	if flag.Lookup("update").Value.String() == "true" {
		expect.Equal(t, "writing", os.WriteFile(path, []byte(prose+marker+tables.String()), 0o644), nil)
	} else if actual != tables.String() {
		t.Errorf("%s is out of date: run go test ./model -run KeysPage -update", path)
	}
}

func TestDefaultKeysAreUnique(t *testing.T) {
	commandsByKey := map[string]string{}
	for _, entry := range getParsingTable().Named() {
		mode := max(entry.Section, command.GeneralSection).String() // the general sections share one mode
		for scope, keys := range map[string]string{mode: entry.Keys, "the prefix": entry.PrefixKeys} {
			for binding := range strings.FieldsSeq(keys) {
				key, _, _ := strings.Cut(binding, "=")
				if other := commandsByKey[scope+key]; other != "" {
					t.Errorf("the key %q is bound to both %s and %s", key, other, entry.Name)
				}
				commandsByKey[scope+key] = entry.Name
			}
		}
	}
}
