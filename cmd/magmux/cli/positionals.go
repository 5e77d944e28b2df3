package cli

import (
	"slices"
	"strings"
)

// A positional is a positional argument of a usage line: FIELD or [FIELD], with ... after a list.
type positional struct {
	*field
	optional bool
}

// splitFields splits fields into those that usage names, in its order, and the rest.
func splitFields(usage string, fields []*field) (positionals []positional, rest []*field) {
	rest = slices.Clone(fields)
	for _, word := range strings.Fields(usage)[1:] {
		f := findField(fields, strings.ToLower(strings.Trim(word, "[.]")))
		positionals = append(positionals, positional{f, word[0] == '['})
		rest = slices.DeleteFunc(rest, func(other *field) bool { return other == f })
	}
	return positionals, rest
}

// formatDefaultUsage puts a verb's pane first, followed by its required fields.
func formatDefaultUsage(name string, fields []*field) string {
	var pane, required string
	for _, f := range fields {
		if f.name == "pane" {
			pane = " PANE"
		} else if f.required && f.Type() != "bool" {
			required += " " + strings.ToUpper(f.name)
		}
	}
	if pane != "" && required == "" {
		pane = " [PANE]"
	}
	return name + pane + required
}

// parsePositionals assigns args to positionals in order. Optional ones get the arguments that the required ones do not
// need, and a list takes all of those.
func parsePositionals(positionals []positional, args []string) error {
	extraCount := len(args)
	for _, s := range positionals {
		if !s.optional {
			extraCount--
		}
	}
	for _, s := range positionals {
		count := 0
		if s.optional || s.isList() {
			count = max(0, extraCount)
		}
		if !s.isList() {
			count = min(count, 1)
		}
		extraCount -= count
		if !s.optional {
			count++
		}
		if count > len(args) {
			return Usagef("%s is missing", strings.ToUpper(s.name))
		}
		for _, arg := range args[:count] {
			if err := s.Set(arg); err != nil {
				return Usagef("%s: %w", strings.ToUpper(s.name), err)
			}
		}
		args = args[count:]
	}
	if len(args) > 0 {
		return Usagef("unexpected argument %q: text with spaces goes in quotes", args[0])
	}
	return nil
}

// describePositionals returns the section of a subcommand's help about its positional arguments.
func describePositionals(positionals []positional) string {
	var rows [][]string
	for _, s := range positionals {
		help := s.help
		if !s.optional && !s.required { // the rest describes omitting the field on the socket
			help, _, _ = strings.Cut(help, "; ")
		}
		switch { // a list's help refers to a field that the command line does not have
		case s.isList():
			continue
		case s.isPane():
			help = strings.Replace(help, "the pane", "the pane's id or label, or SESSION:PANE", 1)
		case s.name == "text" || s.name == "value":
			help += "; - for stdin"
		}
		rows = append(rows, []string{"  " + strings.ToUpper(s.name), help})
	}
	if rows == nil {
		return ""
	}
	return "\n\nArguments:\n" + formatTable(rows)
}
