package match

import (
	"fmt"
	"maps"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func neverCancel() bool { return true }

func TestScanEqualsMatchingEveryLine(t *testing.T) {
	word := rapid.StringMatching(`[abAé]{1,12}`)
	formats := []string{`%s`, `(?i)%s`, `^%s$`, `%s \d+`, `(%s|b\d)`, `(%s|abba)+`, `x?(%s){0,2}`, `[ab]%s[^a]`}
	rapid.Check(t, func(t *rapid.T) {
		words := rapid.SliceOfN(word, 1, 6).Draw(t, "words")
		var patterns []*Pattern
		for _, w := range words {
			p, err := Compile(fmt.Sprintf(rapid.SampledFrom(formats).Draw(t, "format"), w))
			if err != nil {
				t.Fatal(err)
			}
			patterns = append(patterns, p)
		}
		extras := rapid.SampledFrom([]string{" ", " 12", "\n", strings.ToUpper(words[0])})
		fragments := rapid.OneOf(rapid.SampledFrom(words), word, extras)
		text := strings.Join(rapid.SliceOf(fragments).Draw(t, "text"), "") + "\n"

		actual, expected := map[*Pattern]string{}, map[*Pattern]string{}
		for _, match := range NewSet(patterns...).Scan([]byte(text), neverCancel) {
			actual[match.Pattern] += match.Line + "\n"
		}
		for _, p := range patterns {
			for line := range strings.Lines(text) {
				if p.MatchString(strings.TrimSuffix(line, "\n")) {
					expected[p] = line
					break
				}
			}
		}
		if !maps.Equal(actual, expected) {
			t.Fatalf("actual %q, expected %q", actual, expected)
		}
	})
}

func TestPrefilterSkipsLinesWithoutTheLiteral(t *testing.T) {
	p, _ := Compile(`listening on :(\d+)`)
	runCount := 0
	matches := NewSet(p).Scan([]byte(strings.Repeat("compiling a file\n", 100)+"listening on :8080\n"), func() bool {
		runCount++
		return true
	})
	if runCount != 1 || len(matches) != 1 || matches[0].Groups[1] != "8080" {
		t.Errorf("ran the pattern on %d lines and found %+v", runCount, matches)
	}
}

func TestScanCanBeCanceled(t *testing.T) {
	p, _ := Compile(`\d+`)
	if matches := NewSet(p).Scan([]byte("a\n1\n"), func() bool { return false }); matches != nil {
		t.Errorf("found %+v", matches)
	}
}

func TestInvalidPatternsAreRejectedWithTheCause(t *testing.T) {
	for source, cause := range map[string]string{
		"":                              "from 1 to",
		strings.Repeat("a", 5000):       "from 1 to",
		"(a":                            "missing closing )",
		`one\ntwo`:                      "a line at a time",
		strings.Repeat(".{1000}x?", 20): "written out",
	} {
		if _, err := Compile(source); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%.20q: %v, expected %q", source, err, cause)
		}
	}
}
