package command

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"magmux/sockapi"
)

// A Table is the immutable set of all commands.
type Table struct {
	// named has the commands that the user can run, in the order of the help.
	named  []*Command
	byName map[string]*Command
	byVerb map[*sockapi.VerbInfo]*Command
}

// NewTable joins the commands of all submodels. It panics if a name or a verb is declared twice.
func NewTable(commands []Command) *Table {
	t := &Table{byName: map[string]*Command{}, byVerb: map[*sockapi.VerbInfo]*Command{}}
	for i := range commands {
		command := &commands[i]
		if verb := command.Handler.verb; verb != nil {
			insertOnce(t.byVerb, verb, command)
		}
		if command.Name != "" {
			insertOnce(t.byName, command.Name, command)
			t.named = append(t.named, command)
		}
	}
	slices.SortStableFunc(t.named, func(a, b *Command) int {
		return cmp.Or(
			cmp.Compare(a.Section, b.Section),
			cmp.Compare(cmp.Or(a.Position, math.MaxInt), cmp.Or(b.Position, math.MaxInt)))
	})
	return t
}

func insertOnce[K comparable](index map[K]*Command, key K, command *Command) {
	if index[key] != nil {
		panic(fmt.Sprintf("the command table has two entries for %v", key))
	}
	index[key] = command
}

// Named returns the commands that the user can run, in the order of the help.
func (t *Table) Named() []*Command { return t.named }

// Get returns the command with that Name, or nil.
func (t *Table) Get(name string) *Command { return t.byName[name] }

// FindWord returns the command that word stands for at the prompt, or nil.
func (t *Table) FindWord(word string) *Command {
	word = strings.ToLower(word)
	for _, command := range t.named {
		isMatch := command.Name == word || slices.Contains(strings.Fields(command.Words), word)
		if isMatch && command.Section < ScrollSection {
			return command
		}
	}
	return nil
}

// ParseLine parses a line of the prompt.
func (t *Table) ParseLine(line string) (Invocation, error) {
	word, text, _ := strings.Cut(strings.TrimSpace(line), " ")
	command := t.FindWord(word)
	if command == nil {
		return Invocation{}, fmt.Errorf("unknown command or action %.40q", word)
	}
	text, err := command.Argument.parse(word, strings.TrimSpace(text))
	if err != nil {
		return Invocation{}, err
	}
	return Invocation{Name: command.Name, Text: text}, nil
}

// ParseBinding parses the value of a key in the configuration file, as in "set_layout:tall" or ":silence 30".
func (t *Table) ParseBinding(text string) (Invocation, error) {
	if line, isLine := strings.CutPrefix(strings.TrimSpace(text), ":"); isLine {
		return t.ParseLine(line)
	}
	return t.ParseLine(strings.Replace(text, ":", " ", 1))
}

// parse validates the text that follows word, and returns it in canonical form.
func (a Argument) parse(word, text string) (string, error) {
	switch {
	case text == "" && (a.Usage == "" || a.Usage[0] == '['):
	case a.Usage == "":
		return "", fmt.Errorf("%s takes no argument", word)
	case text == "":
		return "", fmt.Errorf("%s needs %s", word, a.Usage)
	case a.Check != nil:
		return text, a.Check(text)
	case a.Choices != nil:
		text = strings.ToLower(text)
		if !slices.Contains(a.Choices, text) {
			return "", fmt.Errorf("%s takes %s, not %.40q", word, strings.Join(a.Choices, ", "), text)
		}
	}
	return text, nil
}
