package viewport

import "testing"

func TestOffsetFollowsTextUntilHistoryEvictsIt(t *testing.T) {
	p := newPaneWithOutput(formatNumberedLines(1, 8))
	p.ScrollTo(2)
	for _, step := range []struct {
		output   string
		expected int
	}{{formatNumberedLines(9, 11), 5}, {formatNumberedLines(12, 40), 10}, {"\x1b[3J", 0}} {
		p.Term.Write([]byte(step.output))
		if p.Offset() != step.expected {
			t.Errorf("after %q: the offset is %d, expected %d", step.output, p.Offset(), step.expected)
		}
	}
}

func TestScrollKeysGoToProgramThatScrollsItself(t *testing.T) {
	p := newPaneWithOutput(formatNumberedLines(1, 8))
	p.EnterScroll()
	if p.ScrollsProgram() || p.ToggleProgramScrolling() {
		t.Error("scroll keys go to a program that does not scroll itself")
	}
	for _, start := range []string{"\x1b[?1000h", "\x1b[?1049h"} {
		p = newPaneWithOutput(formatNumberedLines(1, 8) + start)
		p.EnterScroll()
		p.ScrollBy(2)
		if !p.ScrollsProgram() || p.Offset() != 0 {
			t.Errorf("%q: ScrollsProgram is %v, offset %d", start, p.ScrollsProgram(), p.Offset())
		}
		p.Select(Lines)
		p.Move(Top)
		if p.Offset() != 0 {
			t.Errorf("%q: the selection left the screen", start)
		}
		p.ToggleProgramScrolling()
		p.ScrollBy(99)
		if p.ScrollsProgram() || p.Offset() != 6 {
			t.Errorf("%q: after switching to the history, the offset is %d", start, p.Offset())
		}
		p.ToggleProgramScrolling()
		if !p.Search("2", true) || p.ScrollsProgram() || p.Offset() != 6 {
			t.Errorf("%q: after a search, the offset is %d", start, p.Offset())
		}
		p.ToggleProgramScrolling()
		p.Term.Write([]byte("\x1b[?1000;1049l"))
		if p.ScrollsProgram() {
			t.Errorf("%q: ScrollsProgram is true after the program reset its modes", start)
		}
	}
}
