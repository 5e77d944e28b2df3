package term

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"magmux/panes/term/termtest"
	"magmux/sockapi/expect"
)

func TestABoundedWriteStopsEarlyInAFloodOfExpensiveSequences(t *testing.T) {
	for name, f := range listExpensiveFloods() {
		term := newTerminal(400, 120, f.prefix)
		unit := f.unit(0)
		unitCount := term.WriteBounded([]byte(strings.Repeat(unit, batchSize))) / len(unit)
		// The cheapest of these units rewrites one row, once the cursor is in the last of the 120.
		if unitCount > 120+writeBudget/400 {
			t.Errorf("%s: one write applied %d units", name, unitCount)
		}
	}
}

func TestBoundedWriteConsumesAWholeBatchOfOrdinaryOutput(t *testing.T) {
	for _, unit := range []string{"y\r\n", "text ", "語", "\x1b[31mred\x1b[m and plain\x1b[K\r\n"} {
		output := newRepeatingFlood("", unit).generate(batchSize)
		expect.Equal(t, "bytes applied of "+unit, newTerminal(400, 120).WriteBounded(output), len(output))
	}
}

func TestTheResultDoesNotDependOnWhereWritesStop(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		cols, rows := colsGenerator.Draw(t, "cols"), rowsGenerator.Draw(t, "rows")
		output := termtest.Noise().Draw(t, "output")
		budget, interrupted := rapid.IntRange(1, 1000).Draw(t, "budget"), newTerminal(cols, rows)
		for unread := []byte(output); len(unread) > 0; {
			unread = unread[interrupted.write(unread, budget):]
		}
		expected := describeTerminal(newTerminal(cols, rows, output))
		expect.Equal(t, "the terminal", describeTerminal(interrupted), expected)
	})
}

func TestAWriteThatStopsInsideASynchronizedUpdateShowsThePreviousFrame(t *testing.T) {
	frame := "\x1b[?2026h\x1b[2J\x1b[Hwhole\x1b[?2026l"
	term := newTerminal(400, 120, frame)
	for unread := []byte(strings.Repeat(frame, 100)); len(unread) > 0; {
		unread = unread[term.WriteBounded(unread):]
		expect.Equal(t, "the first row", string(term.table.AppendRow(nil, term.VisibleRow(0))), "whole")
	}
}
