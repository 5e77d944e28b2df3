// Package match searches lines of output for many regular expressions at once. Most expressions contain a literal, so
// one prefilter pass for all the literals excludes nearly every line before any expression runs.
package match

import (
	"errors"
	"fmt"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	// MaxLength is the maximum length of a pattern, in bytes.
	MaxLength = 4 << 10
	// maxExpandedSize bounds a pattern with its repetitions expanded, and therefore its compile time.
	maxExpandedSize = 10_000
)

// A Pattern is a regular expression that is matched against one line at a time.
type Pattern struct {
	*regexp.Regexp
	// Every match contains one of literals, ignoring ASCII case. It is nil if the pattern requires no literal.
	literals []string
}

// Compile parses a pattern in RE2 syntax.
func Compile(source string) (*Pattern, error) {
	if source == "" || len(source) > MaxLength {
		return nil, fmt.Errorf("it must have from 1 to %d bytes", MaxLength)
	}
	tree, err := syntax.Parse(source, syntax.Perl)
	if err != nil {
		return nil, err
	}
	if getExpandedSize(tree) > maxExpandedSize {
		return nil, fmt.Errorf("with its repeats written out it has more than %d parts", maxExpandedSize)
	}
	p := &Pattern{literals: findRequiredLiterals(tree)}
	if len(p.literals) == 1 && strings.Contains(p.literals[0], "\n") {
		return nil, errors.New("it is matched a line at a time, so it cannot have a newline")
	}
	p.Regexp, err = regexp.Compile(source)
	return p, err
}

func getExpandedSize(re *syntax.Regexp) int {
	n := 1
	if re.Op == syntax.OpLiteral {
		n = len(re.Rune)
	}
	for _, sub := range re.Sub {
		n += getExpandedSize(sub)
	}
	return min(n*max(1, re.Min, re.Max), maxExpandedSize+1)
}

// findRequiredLiterals returns strings of which every match of re contains at least one.
func findRequiredLiterals(re *syntax.Regexp) (literals []string) {
	switch re.Op {
	case syntax.OpLiteral:
		foldsBeyondASCII := func(r rune) bool { return r >= utf8.RuneSelf && unicode.SimpleFold(r) != r }
		if re.Flags&syntax.FoldCase == 0 || !slices.ContainsFunc(re.Rune, foldsBeyondASCII) {
			literals = []string{string(re.Rune)}
		}
	case syntax.OpCapture, syntax.OpPlus, syntax.OpRepeat:
		if re.Op != syntax.OpRepeat || re.Min > 0 {
			literals = findRequiredLiterals(re.Sub[0])
		}
	case syntax.OpConcat:
		for _, sub := range re.Sub {
			if found := findRequiredLiterals(sub); getMinLength(found) > getMinLength(literals) {
				literals = found
			}
		}
	case syntax.OpAlternate:
		for _, sub := range re.Sub {
			found := findRequiredLiterals(sub)
			if found == nil {
				return nil
			}
			literals = append(literals, found...)
		}
	}
	return literals
}

func getMinLength(literals []string) (n int) {
	for i, literal := range literals {
		if i == 0 || len(literal) < n {
			n = len(literal)
		}
	}
	return n
}
