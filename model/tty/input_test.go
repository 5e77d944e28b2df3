package tty

import (
	"os"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"

	"magmux/sockapi/expect"
)

// An inputFixture is an inputReader on a pipe, whose read deadline expires only in expireDeadline.
type inputFixture struct {
	*inputReader
	t                 *testing.T
	readEnd, writeEnd *os.File
	// readDeadline is the last deadline that the inputReader set.
	readDeadline time.Time
	// responseDeadline is passed to updateDeadline.
	responseDeadline time.Time
}

func newInputFixture(t *testing.T) *inputFixture {
	readEnd, writeEnd, err := os.Pipe()
	expect.NoError(t, err)
	t.Cleanup(func() {
		_ = readEnd.Close()
		_ = writeEnd.Close()
	})
	f := &inputFixture{inputReader: newInputReader(readEnd), t: t, readEnd: readEnd, writeEnd: writeEnd}
	f.file = f
	return f
}

func (f *inputFixture) SetReadDeadline(deadline time.Time) error {
	f.readDeadline = deadline
	return f.readEnd.SetReadDeadline(time.Time{})
}

func (f *inputFixture) expireDeadline() {
	expect.NoError(f.t, f.readEnd.SetReadDeadline(time.Unix(1, 0)))
}

func (f *inputFixture) feedInput(data string) []tea.Msg {
	_, err := f.writeEnd.WriteString(data)
	expect.NoError(f.t, err)
	msgs, err := f.readMessages()
	expect.NoError(f.t, err)
	f.updateDeadline(f.responseDeadline)
	return msgs
}

func TestSplitSequenceIsOneMessageEvenIfReaderIsDelayed(t *testing.T) {
	for _, c := range []struct {
		firstPart, secondPart string
		timeout               time.Duration
		expected              tea.Msg
	}{
		{"\x1b[<65;", "41;12M", 500 * time.Millisecond, tea.MouseWheelMsg{X: 40, Y: 11, Button: tea.MouseWheelDown}},
		{"\x1b[200~one, ", "two\x1b[201~", 2 * time.Second, tea.PasteMsg{Content: "one, two"}},
	} {
		for _, isDelayed := range []bool{false, true} {
			f := newInputFixture(t)
			minDeadline := time.Now().Add(c.timeout)
			expect.Equal(t, "messages after the first part", f.feedInput(c.firstPart), nil)
			expect.Equal(t, "the deadline is too early", f.readDeadline.Before(minDeadline), false)
			if isDelayed {
				f.expireDeadline()
			}
			expect.Equal(t, "messages after the second part", f.feedInput(c.secondPart), []tea.Msg{c.expected})
			expect.Equal(t, "deadline while idle", f.readDeadline, time.Time{})
		}
	}
}

func TestLoneEscapeIsKeyAfterTimeout(t *testing.T) {
	f := newInputFixture(t)
	expect.Equal(t, "messages before the deadline", f.feedInput("\x1b"), nil)
	f.expireDeadline()
	expect.Equal(t, "messages at the deadline", f.feedInput(""), []tea.Msg{tea.KeyPressMsg{Code: tea.KeyEscape}})
}
