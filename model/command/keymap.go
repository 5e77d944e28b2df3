package command

import (
	"maps"
	"slices"
	"strings"

	"magmux/model/settings"
)

// A Mode determines where the user's keys go.
type Mode uint8

// The modes. From Searching on, a dialog has the keyboard.
const (
	Passthrough Mode = iota
	AfterPrefix
	Normal
	Scrolling
	Selecting
	Searching
	Prompting
	Confirming
	// Browsing and ReadingHelp are the modes of dialogs that are drawn as a box over the panes.
	Browsing
	ReadingHelp
)

// A Binding maps a key, named as by input.FormatKey, to a command's name and argument.
type Binding struct {
	Key, Name, Text string
}

// A Keymap has the bindings of one mode.
type Keymap []Binding

// Find returns the binding of key.
func (k Keymap) Find(key string) (Binding, bool) {
	if i := slices.IndexFunc(k, func(binding Binding) bool { return binding.Key == key }); i >= 0 {
		return k[i], true
	}
	return Binding{}, false
}

// set replaces the binding of binding.Key. An empty Name removes it.
func (k *Keymap) set(binding Binding) {
	*k = slices.DeleteFunc(*k, func(other Binding) bool { return other.Key == binding.Key })
	if binding.Name != "" {
		*k = append(*k, binding)
	}
}

// add binds the keys in a list such as Command.Keys to the command name.
func (k *Keymap) add(name, keys string) {
	for entry := range strings.FieldsSeq(keys) {
		key, text, _ := strings.Cut(entry, "=")
		k.set(Binding{Key: key, Name: name, Text: text})
	}
}

// Keymaps has the prefix key, and the bindings of every mode.
type Keymaps struct {
	Table  *Table
	Prefix string

	normal, afterPrefix, scrolling, selecting Keymap
}

// NewKeymaps returns the default bindings of table, with the user's changes from s.
func NewKeymaps(table *Table, s settings.Settings) *Keymaps {
	k := &Keymaps{Table: table, Prefix: s.Prefix}
	for _, command := range table.named {
		switch command.Section {
		case ScrollSection:
			k.scrolling.add(command.Name, command.Keys)
			k.selecting.add(command.Name, command.Keys)
		case SelectSection:
			k.selecting.add(command.Name, command.Keys)
		default:
			k.normal.add(command.Name, command.Keys)
		}
	}
	k.afterPrefix = slices.Clone(k.normal)
	for _, command := range table.named {
		k.afterPrefix.add(command.Name, command.PrefixKeys)
	}
	k.normal.override(table, s.Keys.Normal)
	k.afterPrefix.override(table, s.Keys.Prefix)
	return k
}

// override applies the user's bindings, which map a key to a value for Table.ParseBinding.
func (k *Keymap) override(table *Table, bindings map[string]string) {
	for _, key := range slices.Sorted(maps.Keys(bindings)) {
		// Invalid values were dropped when the file was read. An empty one fails here, and unbinds the key.
		invocation, _ := table.ParseBinding(bindings[key])
		k.set(Binding{Key: key, Name: invocation.Name, Text: invocation.Text})
	}
}

// Get returns the bindings of mode. For Passthrough they are those after the prefix, and a dialog has none.
func (k *Keymaps) Get(mode Mode) Keymap {
	switch mode {
	case Passthrough, AfterPrefix:
		return k.afterPrefix
	case Normal:
		return k.normal
	case Scrolling:
		return k.scrolling
	case Selecting:
		return k.selecting
	}
	return nil
}

// FindKey returns the key that best represents the command name in mode: one of its PrefixKeys, or else its first.
func (k *Keymaps) FindKey(mode Mode, name string) (key string, found bool) {
	for _, binding := range k.Get(mode) {
		if binding.Name != name {
			continue
		}
		if !found || slices.Contains(strings.Fields(k.Table.Get(name).PrefixKeys), binding.Key) {
			key, found = binding.Key, true
		}
	}
	return key, found
}

// FormatHint says how to run the command name from a pane, as in "Ctrl-G q quits" for the predicate "quits".
func (k *Keymaps) FormatHint(name, predicate string) string {
	prefix := k.Prefix
	if letter, ok := strings.CutPrefix(prefix, "ctrl+"); ok {
		prefix = "Ctrl-" + strings.ToUpper(letter)
	}
	if key, isBound := k.FindKey(AfterPrefix, name); isBound {
		return prefix + " " + FormatKey(key) + " " + predicate
	}
	return prefix + " :" + name + " " + predicate
}

var keyLabels = map[string]string{"up": "↑", "down": "↓", "left": "←", "right": "→", "pgup": "PgUp", "pgdown": "PgDn"}

// FormatKey returns the label of a key: "C-g" for "ctrl+g", and "Enter" for "enter".
func FormatKey(name string) string {
	if label, ok := keyLabels[name]; ok {
		return label
	}
	if rest, ok := strings.CutPrefix(name, "ctrl+"); ok {
		return "C-" + FormatKey(rest)
	}
	if len(name) > 1 && 'a' <= name[0] && name[0] <= 'z' {
		return strings.ToUpper(name[:1]) + name[1:]
	}
	return name
}

// A HelpRow describes some keys, or a command line that has none.
type HelpRow struct{ Keys, Line, Text string }

// Describe returns the rows of the help and of the reference for command, as it is currently bound.
func (k *Keymaps) Describe(command *Command) (rows []HelpRow) {
	word, _, _ := strings.Cut(command.Words, " ")
	var labels []string
	addBinding := func(prefix string, binding Binding) {
		switch label := prefix + FormatKey(binding.Key); {
		case binding.Name != command.Name:
		case binding.Text != "" && word != "": // each argument gets a row of its own
			line := word + " " + binding.Text
			rows = append(rows, HelpRow{Keys: label, Line: ":" + line, Text: strings.ToUpper(line[:1]) + line[1:]})
		case !slices.Contains(labels, label):
			labels = append(labels, label)
		}
	}
	for _, binding := range slices.Concat(k.normal, k.scrolling, k.selecting) {
		addBinding("", binding)
	}
	for _, binding := range k.afterPrefix {
		if binding.Name == command.Name && !slices.Contains(k.normal, binding) {
			addBinding(FormatKey(k.Prefix)+" ", binding)
		}
	}
	row := HelpRow{Keys: strings.Replace(strings.Join(labels, " "), "1 2 3 4 5 6 7 8 9", "1…9", 1), Text: command.Help}
	if word != "" {
		row.Line = strings.TrimSpace(":" + word + " " + command.Argument.Usage)
	}
	if row.Keys != "" || row.Line != "" {
		rows = append(rows, row)
	}
	return rows
}
