package agent

import (
	"slices"
	"strings"
)

// A flagSyntax describes an agent's command line. Each field lists flag names, separated by white space.
type flagSyntax struct {
	// These group the flags by their number of values: none, one, at most one, or all up to the next flag.
	boolean, single, optional, variadic string
	// dropped flags are not repeated on resume. They select a conversation, act only once, or hold a secret.
	dropped string
	// booleanValues is true if a boolean flag may be followed by true or false.
	booleanValues bool
}

// A parsedFlag is one occurrence of a flag on a command line.
type parsedFlag struct {
	name   string
	values []string
	// attached is true if the first value is joined to the name by "=".
	attached bool
}

// A commandLine is an agent's parsed arguments.
type commandLine struct {
	flags       []parsedFlag
	positionals []string
}

func containsName(names, name string) bool { return slices.Contains(strings.Fields(names), name) }

func isFlag(arg string) bool { return len(arg) > 1 && arg[0] == '-' }

func (s *flagSyntax) takesValue(name string) bool {
	return containsName(s.single, name) || containsName(s.optional, name) || containsName(s.variadic, name)
}

func (s *flagSyntax) isKnown(name string) bool {
	return containsName(s.boolean, name) || s.takesValue(name)
}

func (s *flagSyntax) parse(args []string) (line commandLine) {
	for len(args) > 0 {
		arg := args[0]
		args = args[1:]
		if arg == "--" {
			line.positionals = append(line.positionals, args...)
			break
		}
		if !isFlag(arg) {
			line.positionals = append(line.positionals, arg)
			continue
		}
		line.flags = append(line.flags, s.splitFlags(arg)...)
		if last := &line.flags[len(line.flags)-1]; len(last.values) == 0 {
			count := s.countValues(last.name, args)
			// Joined to an unknown flag, a word cannot be mistaken for a prompt.
			last.values, last.attached = args[:count], count == 1 && !s.isKnown(last.name)
			args = args[count:]
		}
	}
	return line
}

// splitFlags returns the flags in one argument: several for a group such as -yd.
func (s *flagSyntax) splitFlags(arg string) []parsedFlag {
	name, value, attached := strings.Cut(arg, "=")
	short, rest := arg[:2], arg[2:]
	switch isGroup := !s.isKnown(name) && s.isKnown(short); {
	case isGroup && s.takesValue(short):
		return []parsedFlag{{name: short, values: []string{rest}}}
	case isGroup:
		return append([]parsedFlag{{name: short}}, s.splitFlags("-"+rest)...)
	case attached:
		return []parsedFlag{{name: name, values: []string{value}, attached: true}}
	}
	return []parsedFlag{{name: name}}
}

// countValues returns how many of the following arguments belong to the named flag.
func (s *flagSyntax) countValues(name string, following []string) int {
	available := slices.IndexFunc(following, isFlag)
	if available < 0 {
		available = len(following)
	}
	switch {
	case containsName(s.single, name):
		return min(1, len(following))
	case available == 0:
		return 0
	case containsName(s.variadic, name):
		return available
	case containsName(s.optional, name):
		return 1
	case containsName(s.boolean, name):
		if s.booleanValues && (following[0] == "true" || following[0] == "false") {
			return 1
		}
		return 0
	case len(following) == 1 && strings.ContainsAny(following[0], " \n"):
		return 0 // after an unknown flag, a final sentence is the prompt
	}
	return 1
}

func (c commandLine) hasFlag(names ...string) bool {
	return slices.ContainsFunc(c.flags, func(f parsedFlag) bool { return slices.Contains(names, f.name) })
}

// getValue returns the last value given to any of the named flags, or "".
func (c commandLine) getValue(names ...string) string {
	for _, f := range slices.Backward(c.flags) {
		if slices.Contains(names, f.name) && len(f.values) > 0 {
			return f.values[0]
		}
	}
	return ""
}

// getPositional returns "" if there is no positional argument at index.
func (c commandLine) getPositional(index int) string {
	if index < len(c.positionals) {
		return c.positionals[index]
	}
	return ""
}

// formatKeptFlags returns the arguments for those of flags that are not dropped.
func (s *flagSyntax) formatKeptFlags(flags []parsedFlag) (args []string) {
	for _, f := range flags {
		switch {
		case containsName(s.dropped, f.name):
		case f.attached:
			args = append(args, f.name+"="+f.values[0])
		default:
			args = append(append(args, f.name), f.values...)
		}
	}
	return args
}

// DescribeFlag looks up name in the agent's flag table, for comparison with its --help.
func (a *Adapter) DescribeFlag(name string) (takesValue, isKnown bool) {
	return a.flags.takesValue(name), a.flags.isKnown(name)
}
