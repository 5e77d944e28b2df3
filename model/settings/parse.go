package settings

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"magmux/sockapi/sanitize"

	"github.com/agnivade/levenshtein"
	"github.com/tailscale/hujson"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	// MaxFileSize is the size limit in bytes: 100 times the size of a file that rebinds every key.
	MaxFileSize = 256 << 10
	// maxProblems keeps the problems of an unrelated JSON file from filling the screen.
	maxProblems = 20
	// maxQuotedLength limits how many runes of the file a problem quotes.
	maxQuotedLength = 60
)

// Parse parses a configuration file: JSON with optional comments and trailing commas. It returns one message per
// skipped entry, or the defaults and an error if the file as a whole is invalid. checkBinding validates an action or a
// command.
func Parse(file []byte, checkBinding func(string) error) (Settings, []string, error) {
	p := parser{Settings: Default(), checkBinding: checkBinding}
	root, err := p.decode(file)
	if err != nil {
		return p.Settings, nil, err
	}
	p.readSettings(root)
	return p.Settings, p.formatProblems(), nil
}

type parser struct {
	Settings
	checkBinding func(string) error
	text         []byte
	problems     []problem
	// deferredKeys holds the file's "keys" entries until the other settings have been read.
	deferredKeys []entry
}

// An entry is an object member at any depth in the file.
type entry struct {
	// path is the dot-separated member names from the root, as written.
	path, name string
	offset     int
	value      hujson.ValueTrimmed
}

type problem struct {
	entry
	cause error
}

func (p *parser) decode(file []byte) (root entry, err error) {
	if len(file) > MaxFileSize {
		return root, fmt.Errorf("it is larger than %d KiB", MaxFileSize>>10)
	}
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), file)
	if err != nil || bytes.ContainsRune(text, 0) {
		return root, errors.New("it is not text: save it as UTF-8")
	}
	// A line comment must end with a newline, even on the last line.
	p.text = []byte(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(text)) + "\n")
	if hujson.Extra(p.text).IsValid() {
		return entry{value: &hujson.Object{}}, nil
	}
	value, err := hujson.Parse(p.text)
	if err != nil {
		return root, errors.New(truncateLine(strings.TrimPrefix(err.Error(), "hujson: "), 2*maxQuotedLength))
	}
	if value.Value.Kind() != '{' {
		return root, errors.New(`it must hold one JSON object, as in {"layout": "tall"}`)
	}
	return entry{value: value.Value}, nil
}

func (p *parser) readSettings(root entry) {
	readers := map[string]func(entry) error{}
	for _, setting := range p.listDefinitions() {
		readers[setting.name] = setting.read
	}
	_ = p.readFields(root, readers) // fails only if root is not an object
	for _, e := range p.deferredKeys {
		if err := p.readKeys(e); err != nil {
			p.problems = append(p.problems, problem{e, err})
		}
	}
}

// readMembers calls read for each member of parent and records the failures. read returns the member's canonical name,
// which is used to detect duplicates.
func (p *parser) readMembers(parent entry, read func(entry) (name string, err error)) error {
	object, ok := parent.value.(*hujson.Object)
	if !ok {
		return parent.newTypeError("an object, in braces")
	}
	seen := map[string]entry{}
	for _, member := range object.Members {
		e := entry{
			name: member.Name.Value.(hujson.Literal).String(), offset: member.Name.StartOffset,
			value: member.Value.Value,
		}
		e.path = strings.TrimPrefix(parent.path+"."+e.name, ".")
		name, err := read(e)
		if err != nil {
			p.problems = append(p.problems, problem{e, err})
			continue
		}
		// Duplicate objects are merged, so they are not a problem.
		if earlier, repeated := seen[name]; repeated && e.value.Kind() != '{' {
			p.problems = append(p.problems, problem{earlier, errors.New("a later entry overrides it")})
		}
		seen[name] = e
	}
	return nil
}

// readFields reads an object with a fixed set of member names. A null value keeps the default.
func (p *parser) readFields(parent entry, readers map[string]func(entry) error) error {
	names := slices.Sorted(maps.Keys(readers))
	return p.readMembers(parent, func(e entry) (string, error) {
		name, err := matchName(e.name, names)
		if err != nil || e.value.Kind() == 'n' {
			return e.path, err
		}
		return name, readers[name](e)
	})
}

// matchName finds written in names, ignoring letter case and word separators.
func matchName(written string, names []string) (string, error) {
	normalized := normalizeName(truncateLine(written, maxQuotedLength))
	distance := func(name string) int { return levenshtein.ComputeDistance(normalized, normalizeName(name)) }
	nearest := slices.MinFunc(names, func(a, b string) int { return cmp.Compare(distance(a), distance(b)) })
	switch d := distance(nearest); {
	case d == 0:
		return nearest, nil
	case d <= max(2, len(nearest)/3):
		return "", fmt.Errorf("unknown name; did you mean %q?", nearest)
	}
	return "", fmt.Errorf("unknown name; valid names are %s", strings.Join(names, ", "))
}

func normalizeName(name string) string {
	isSeparator := func(r rune) bool { return strings.ContainsRune("_- ", r) }
	return strings.Join(strings.FieldsFunc(strings.ToLower(name), isSeparator), "")
}

// getScalar returns the value of a string, or the source text of a number or a boolean.
func (e entry) getScalar() (string, error) {
	literal, ok := e.value.(hujson.Literal)
	switch {
	case !ok:
		return "", e.newTypeError("a single value")
	case !utf8.Valid(literal):
		return "", errors.New("it is not UTF-8: save the file as UTF-8")
	}
	return literal.String(), nil
}

// getString returns the value of a string. expected describes the value in the error for any other type.
func (e entry) getString(expected string) (string, error) {
	if e.value.Kind() != '"' {
		return "", e.newTypeError(expected)
	}
	return e.getScalar()
}

func (e entry) newTypeError(expected string) error {
	found := map[hujson.Kind]string{
		'{': "an object", '[': "a list", '"': "a string", '0': "a number", 't': "true", 'f': "false",
	}
	return fmt.Errorf("it must be %s, not %s", expected, found[e.value.Kind()])
}

func (p *parser) formatProblems() (lines []string) {
	slices.SortStableFunc(p.problems, func(a, b problem) int { return cmp.Compare(a.offset, b.offset) })
	for i, problem := range p.problems {
		if i == maxProblems {
			return append(lines, fmt.Sprintf("skipped %d more", len(p.problems)-i))
		}
		line := 1 + bytes.Count(p.text[:problem.offset], []byte("\n"))
		path := truncateLine(problem.path, maxQuotedLength)
		cause := truncateLine(problem.cause.Error(), 5*maxQuotedLength)
		lines = append(lines, fmt.Sprintf("line %d: skipped %q: %s", line, path, cause))
	}
	return lines
}

// truncateLine returns text as one sanitized line, truncated after maxRunes.
func truncateLine(text string, maxRunes int) string {
	if runes := []rune(text); len(runes) > maxRunes {
		text = string(runes[:maxRunes]) + "…"
	}
	return sanitize.SanitizeLine(text)
}
