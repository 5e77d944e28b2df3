package match

import (
	"bytes"
	"encoding/binary"
	"slices"
)

const (
	// A gram is four bytes, with ASCII case ignored.
	gramSize  = 4
	caseBits  = 0x20202020
	maxStride = 8
	hashBits  = 14
)

// A Set is a group of patterns indexed for Scan. It is immutable, and so safe for concurrent use.
type Set struct {
	patterns []*Pattern
	// Every stride-th gram of the text is looked up. A literal is indexed under stride consecutive grams, so one of
	// them is found at any alignment.
	stride     int
	gramFilter [1 << hashBits]bool
	grams      map[uint32][]gramEntry
	// unindexed lists the patterns that have no literal long enough to index.
	unindexed []int
}

// A gramEntry is a literal that contains a gram at offset.
type gramEntry struct {
	pattern, offset int
	literal         []byte
}

// A Match is the first line that a pattern matched.
type Match struct {
	Pattern *Pattern
	Line    string
	// Groups holds the whole match, and then its submatches.
	Groups []string
}

// NewSet indexes patterns.
func NewSet(patterns ...*Pattern) *Set {
	s := &Set{patterns: patterns, stride: maxStride, grams: map[uint32][]gramEntry{}}
	for i, p := range patterns {
		if n := getMinLength(p.literals); n < gramSize {
			s.unindexed = append(s.unindexed, i)
		} else {
			s.stride = min(s.stride, n-gramSize+1)
		}
	}
	for i, p := range patterns {
		for _, text := range p.literals {
			literal := []byte(text)
			for offset := 0; offset < s.stride && getMinLength(p.literals) >= gramSize; offset++ {
				g := loadGram(literal[offset:])
				s.gramFilter[hashGram(g)] = true
				s.grams[g] = append(s.grams[g], gramEntry{i, offset, literal})
			}
		}
	}
	return s
}

func loadGram(text []byte) uint32 { return binary.LittleEndian.Uint32(text) | caseBits }

func hashGram(g uint32) uint32 { return g * 0x9e3779b1 >> (32 - hashBits) }

// Scan returns a Match for each pattern that matches a line of text. Every line must end with a newline. It calls
// shouldContinue between expensive steps, and stops when that returns false.
func (s *Set) Scan(text []byte, shouldContinue func() bool) []Match {
	sc := scanner{Set: s, text: text, shouldContinue: shouldContinue}
	if len(s.grams) > 0 {
		for i := s.findCandidate(text, 0); i >= 0; i = s.findCandidate(text, i+s.stride) {
			sc.checkCandidate(i)
		}
	}
	var lower []byte
	for _, i := range s.unindexed {
		literals := s.patterns[i].literals
		if literals != nil && lower == nil {
			lower = bytes.ToLower(text)
		}
		isPresent := func(literal string) bool { return bytes.Contains(lower, bytes.ToLower([]byte(literal))) }
		if literals == nil || slices.ContainsFunc(literals, isPresent) {
			for offset := 0; offset < len(text); {
				offset = sc.matchLine(i, offset)
			}
		}
	}
	return sc.matches
}

// findCandidate returns the first offset from i at which text may have an indexed gram, or -1.
func (s *Set) findCandidate(text []byte, i int) int {
	for stride := s.stride; i+gramSize <= len(text); i += stride {
		if s.gramFilter[hashGram(loadGram(text[i:i+gramSize]))] {
			return i
		}
	}
	return -1
}

type scanner struct {
	*Set
	text           []byte
	shouldContinue func() bool
	stopped        bool
	// scannedOffsets holds the offset in text up to which each pattern has been run.
	scannedOffsets []int
	matches        []Match
}

// checkCandidate runs the patterns whose literal overlaps the gram at offset i.
func (sc *scanner) checkCandidate(i int) {
	for _, entry := range sc.grams[loadGram(sc.text[i:])] {
		start := i - entry.offset
		if start >= 0 && bytes.EqualFold(sc.text[start:min(start+len(entry.literal), len(sc.text))], entry.literal) {
			sc.matchLine(entry.pattern, i)
		}
	}
}

// matchLine runs a pattern on the line that contains offset, and returns the offset of the text not yet scanned.
func (sc *scanner) matchLine(pattern, offset int) int {
	if sc.stopped {
		return len(sc.text)
	}
	if sc.scannedOffsets == nil {
		sc.scannedOffsets = make([]int, len(sc.patterns))
	}
	if offset < sc.scannedOffsets[pattern] {
		return sc.scannedOffsets[pattern]
	}
	start := bytes.LastIndexByte(sc.text[:offset], '\n') + 1
	line, _, _ := bytes.Cut(sc.text[start:], []byte("\n"))
	sc.scannedOffsets[pattern] = start + len(line) + 1
	if p := sc.patterns[pattern]; p.Match(line) {
		sc.matches = append(sc.matches, Match{
			Pattern: p,
			Line:    string(line),
			Groups:  p.FindStringSubmatch(string(line)),
		})
		sc.scannedOffsets[pattern] = len(sc.text)
	}
	sc.stopped = !sc.shouldContinue()
	return sc.scannedOffsets[pattern]
}
