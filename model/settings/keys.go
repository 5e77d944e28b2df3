package settings

import (
	"errors"
	"fmt"
	"strings"

	tea "charm.land/bubbletea/v2"

	"magmux/panes/input"
)

// keyAliases lists the chords that most terminals encode as the byte of a common key.
var keyAliases = map[string]string{
	"ctrl+i": "Tab", "ctrl+m": "Enter", "ctrl+j": "a new line", "ctrl+h": "Backspace", "ctrl+[": "Esc",
}

func parseKey(text string) (key tea.Key, name string, err error) {
	if trimmed := strings.TrimSpace(text); trimmed != "" { // " " is the space key
		text = trimmed
	}
	press, err := input.ParseKey(text)
	name = input.FormatKey(press.Key())
	if err != nil || name == "" {
		return key, "", errors.New(
			"unknown key; write one character, or a name such as C-x, Alt-x, Tab, Enter, Space, Esc or F5",
		)
	}
	if name == "ctrl+@" { // both are NUL, which decodes as ctrl+space
		name = "ctrl+space"
	}
	return press.Key(), name, nil
}

func (s *Settings) setPrefix(text string) error {
	key, name, err := parseKey(text)
	isFunctionKey := key.Code >= tea.KeyF1 && key.Code <= tea.KeyF12
	switch {
	case err != nil:
		return err
	case key.Mod&(tea.ModCtrl|tea.ModAlt) == 0 && !isFunctionKey:
		return fmt.Errorf(
			"%q would intercept ordinary typing; use a key with Ctrl or Alt, as in C-b, or a function key", text,
		)
	case keyAliases[name] != "":
		return fmt.Errorf("%q would intercept ordinary typing: terminals send it for %s", text, keyAliases[name])
	}
	s.Prefix = name
	return nil
}

// deferKeys postpones readKeys: the prefix, wherever it appears in the file, determines which keys are reserved.
func (p *parser) deferKeys(keys entry) error {
	p.deferredKeys = append(p.deferredKeys, keys)
	return nil
}

func (p *parser) readKeys(keys entry) error {
	return p.readFields(keys, map[string]func(entry) error{
		"normal": func(e entry) error { return p.readBindings(e, &p.Keys.Normal, "i", "leaves normal mode") },
		"prefix": func(e entry) error { return p.readBindings(e, &p.Keys.Prefix, "esc", "enters normal mode") },
	})
}

// readBindings parses one key table. modeKey is the table's reserved key that changes the mode.
func (p *parser) readBindings(table entry, bindings *map[string]string, modeKey, modeKeyPurpose string) error {
	reserved := map[string]string{modeKey: modeKeyPurpose, ":": "opens the prompt", p.Prefix: "is the prefix"}
	for _, digit := range "123456789" {
		reserved[string(digit)] = "focuses a pane"
	}
	return p.readMembers(table, func(e entry) (string, error) {
		_, key, err := parseKey(e.name)
		if err != nil {
			return "", err
		}
		if purpose := reserved[key]; purpose != "" {
			return "", fmt.Errorf("the key is reserved: it %s", purpose)
		}
		binding, err := p.parseBinding(e)
		if err == nil {
			setMapEntry(bindings, key, binding)
		}
		return key, err
	})
}

// parseBinding returns "" if the entry unbinds its key.
func (p *parser) parseBinding(e entry) (string, error) {
	if e.value.Kind() == 'n' {
		return "", nil
	}
	text, err := e.getString("an action, a :command or null")
	text = strings.TrimSpace(text)
	if err != nil || text == "" {
		return "", err
	}
	if !strings.HasPrefix(text, ":") { // a command's argument may be a path or a label
		text = strings.ToLower(text)
	}
	return text, p.checkBinding(text)
}
