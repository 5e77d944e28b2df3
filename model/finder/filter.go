package finder

import (
	"fmt"
	"slices"
	"strings"
)

// A Filter is a conjunction of terms. The zero Filter matches every pane.
type Filter struct {
	terms []term
	// Warning is set if a term is probably a typo. The term is still matched as plain text.
	Warning string
}

type term struct {
	matches func(*Pane) bool
	negated bool
}

// StateKeywords lists the values of the is: key.
const StateKeywords = "blocked busy idle active error attention bell activity silent private here focused"

// ParseFilter parses text case-insensitively. Any text is a valid filter.
func ParseFilter(text string) (f Filter) {
	for word := range strings.FieldsSeq(strings.ToLower(text)) {
		word, negated := strings.CutPrefix(word, "-")
		key, value, keyed := strings.Cut(word, ":")
		matches := newKeyPredicate(key, value)
		switch {
		case word == "" || keyed && value == "" && (matches != nil || key == "is"): // an incomplete term
			continue
		case !keyed || matches == nil:
			matches = newSubstringPredicate(word, getAllColumns)
			if keyed && key == "is" {
				f.Warning = "is: takes " + StateKeywords
			}
		}
		f.terms = append(f.terms, term{matches, negated})
	}
	return f
}

// Match reports whether p satisfies every term.
func (f Filter) Match(p *Pane) bool {
	return !slices.ContainsFunc(f.terms, func(t term) bool { return t.matches(p) == t.negated })
}

func getAllColumns(p *Pane) []string {
	return []string{
		p.Target, p.Label, p.Program(), p.Cmd, p.StatusText(), p.Summary(),
		p.Title, p.Notification, p.DisplayDirectory, p.Cwd,
	}
}

func newSubstringPredicate(text string, columns func(*Pane) []string) func(*Pane) bool {
	return func(p *Pane) bool {
		return slices.ContainsFunc(columns(p), func(column string) bool {
			return strings.Contains(strings.ToLower(column), text)
		})
	}
}

// newKeyPredicate returns nil for an unknown key.
func newKeyPredicate(key, value string) func(*Pane) bool {
	switch key {
	case "cmd", "c":
		return newSubstringPredicate(value, func(p *Pane) []string { return []string{p.Program(), p.Command, p.Cmd} })
	case "session", "s":
		return newSubstringPredicate(value, func(p *Pane) []string { return []string{p.Session} })
	case "name", "n":
		return newSubstringPredicate(value, func(p *Pane) []string { return []string{p.Label} })
	case "title", "t":
		return newSubstringPredicate(value, func(p *Pane) []string { return []string{p.Title} })
	case "cwd", "dir":
		return newSubstringPredicate(value, func(p *Pane) []string { return []string{p.Cwd, p.DisplayDirectory} })
	case "id": // an exact match, or id:1 would match pane 12; titles show the id as p1
		return func(p *Pane) bool {
			return strings.TrimPrefix(value, "p") == fmt.Sprint(p.Pane) || strings.EqualFold(value, p.UID)
		}
	case "is":
		return newStatePredicate(value)
	}
	return nil
}

// newStatePredicate returns nil if state is not in StateKeywords.
func newStatePredicate(state string) func(*Pane) bool {
	hasStatus := func(statuses ...Status) func(*Pane) bool {
		return func(p *Pane) bool { return slices.Contains(statuses, p.Status) }
	}
	return map[string]func(*Pane) bool{
		"blocked":   hasStatus(Blocked),
		"busy":      hasStatus(Working, Starting),
		"idle":      hasStatus(Idle, Ready, Finished, Done),
		"active":    hasStatus(Active),
		"error":     hasStatus(Errored, Failed),
		"attention": func(p *Pane) bool { return p.AlertMarker() != "" || p.Status == Blocked },
		"bell":      func(p *Pane) bool { return p.Bell },
		"activity":  func(p *Pane) bool { return p.Activity },
		"silent":    func(p *Pane) bool { return p.Silent },
		"private":   func(p *Pane) bool { return p.Private },
		"here":      func(p *Pane) bool { return p.Here },
		"focused":   func(p *Pane) bool { return p.Focused != nil && *p.Focused },
	}[state]
}
