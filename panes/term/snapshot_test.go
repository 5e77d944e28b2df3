package term

import (
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"magmux/panes/grid"
	"magmux/panes/term/termtest"
	"magmux/sockapi/expect"
)

func cloneBySnapshot(t testingT, term *Terminal, historyRows, scrollback int) *Terminal {
	t.Helper()
	options := Options{Scrollback: scrollback, Version: term.version}
	restored, err := Restore(&sharedParser, term.Snapshot(historyRows), options)
	if err != nil {
		t.Fatalf("Restore failed: %v", err)
	}
	return restored
}

func TestSnapshotAtAnyOffsetPreservesTheFinalState(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		o := Options{
			Cols:        colsGenerator.Draw(t, "cols"),
			Rows:        rowsGenerator.Draw(t, "rows"),
			Scrollback:  rapid.SampledFrom([]int{1000, 7, 0}).Draw(t, "scrollback"),
			ImagePrefix: "/i/",
		}
		original, restored := New(&sharedParser, o), New(&sharedParser, o)
		for range 6 {
			output := []byte(termtest.Noise().Draw(t, "output"))
			offset := rapid.IntRange(0, len(output)).Draw(t, "offset")
			original.Write(output)
			restored.Write(output[:offset])
			restored = cloneBySnapshot(t, restored, AllHistory, o.Scrollback)
			restored.Write(output[offset:])
			if rapid.Bool().Draw(t, "resize") {
				cols, rows := colsGenerator.Draw(t, "cols"), rowsGenerator.Draw(t, "rows")
				original.Resize(cols, rows)
				restored.Resize(cols, rows)
			}
		}
		// Leaving the alternate screen and restoring the cursor expose the hidden state.
		for _, output := range []string{"", "\x18\x1b8x", "\x1b[?1049l\tx"} {
			var states []string
			for _, term := range []*Terminal{restored, original} {
				term.SetColors(lightColors)
				term.Write([]byte(output))
				lines, lostCount := term.GetLinesAfter(0)
				state := fmt.Sprint(describeTerminal(term), string(lines), lostCount, term.ScrolledRowCount())
				states = append(states, state)
			}
			expect.Equal(t, "the restored terminal", states[0], states[1])
		}
	})
}

// unsavedFields lists the fields that a snapshot omits by design.
var unsavedFields = []string{
	// State of the receiving session.
	"parser", "version", "colors.Colors", "colors.isKnown", "taps", "command", "damage", "history.store.limit",
	// Derived state, and state that is used only during a call.
	"screen", "links", "historyRow", "frozen.lastEndDistance", "splitter.input", "splitter.unread",
	"modes.input.KittyFlags", "modes.input.VT220HomeEnd", "budget",
	"history.packer", "history.index", "history.scratch", "history.store.lengthIndexes", "joinCache",
	"history.archive.spareBuffer", "recorder.rowText", "recorder.lineBuffer.tailStart",
	// State of the receiving session's watch and tracked command.
	"recorder.recordingState.watchedSize", "recorder.recordingState.isWatchedInPart",
	"history.archive.reservedSize", "history.archive.reservedAfter",
	// The memory layout of the history. Other tests compare the rows.
	"history.store.base", "history.store.pages", "history.store.blocks", "history.store.firstBlock",
	"history.store.spareBlock",
	// A history cannot have both these and a head. TestLineTruncatedBySnapshotCountsAsLost covers them.
	"history.archive.isHeadLost", "history.archive.lastLostLine",
	// The table's indexes, and a count that only affects when it is next compacted.
	"table.styles.slots", "table.styles.links.ids", "table.clusters.ids", "table.liveCount",
}

// collectFields collects the values under v by path. isSet is keyed by type and field name, so that one cursor with
// every field set covers all three cursors.
func collectFields(v reflect.Value, path, name string, values map[string]string, isSet map[string]bool) {
	if slices.Contains(unsavedFields, path) || name == "grid.Row.lazy" { // a lazy row is saved as cells
		return
	}
	switch v.Kind() {
	case reflect.Struct:
		for i := range v.NumField() {
			field := v.Type().Field(i).Name
			fieldPath := strings.TrimPrefix(path+"."+field, ".")
			collectFields(v.Field(i), fieldPath, v.Type().String()+"."+field, values, isSet)
		}
	case reflect.Slice, reflect.Array:
		isSet[name] = isSet[name] || false
		for i := range v.Len() {
			collectFields(v.Index(i), path, name, values, isSet)
		}
	case reflect.Pointer:
		isSet[name] = isSet[name] || !v.IsNil()
		if !v.IsNil() {
			collectFields(v.Elem(), path, name, values, isSet)
		}
	default:
		values[path] += fmt.Sprint(v, " ")
		isSet[name] = isSet[name] || !v.IsZero()
	}
	isSequence := v.Kind() == reflect.Slice || v.Kind() == reflect.Array
	if isSequence && v.Len() > 0 && v.Index(0).Kind() == reflect.Struct {
		isSet[name] = true
	}
}

// newPopulatedTerminal returns a terminal with a non-zero value in every field.
func newPopulatedTerminal() *Terminal {
	term := New(&sharedParser, Options{Cols: 12, Rows: 8, Scrollback: 5, ImagePrefix: "/i/"})
	term.Write([]byte(strings.Repeat("語e\u0301 wrapped text\r\n", 6) + "1\r\n2\r\n3\r\n4 wraps as well\x1b[5A"))
	term.Resize(10, 4)
	term.SetTerminfoName("screen")
	term.Write([]byte("\x1b[?40;45;1034;1036;1045;2048h\x1b]12;red\a"))
	for _, args := range []string{"i=a:d=0:e=1;YWJjZA", "i=a:d=0:e=1:p=body;YWJjZA", "i=b:d=0:e=1;!!!!"} {
		term.handleKittyNotification(args, "\a")
	}
	term.Write([]byte("\x1b[4H\n\x1b[>1u\x1b7\x1b]2;old\a\x1b[22t\x1b]2;new\a\x1b]7;file:///tmp\a" +
		"\x1b]4;1;#010203\a\x1b]4;1;?\a\x1b]9;hello\a" +
		"\x1b]133;D;1;aid=magmux1;starts=0\a\x1b]133;C;aid=magmux1\a" +
		"\x1b[?1;5;12;66;69;1002;1004;1006;1049;2031;2004h\x1b[4;20h" +
		"\x1b[>4;2m\x1b[3 q\x1b[?12h\x1b[2;4r\x1b[2;9s\x1b[?6h" +
		"\x1b[1;31;42;58:5:3m\x1b]8;;http://a/\a\x1b)0\x0eabcdefgh\x1bN" +
		"\x1b_Gs=1,v=1,o=z,I=1;AQID\x1b\\\x1b_Gs=1,v=1,o=z,i=1,I=1,q=1,C=1,m=1;AQID\x1b\\\x1b[?2026h\x1b[1?2"))
	term.modes.columnMode = true // DECCOLM would erase the screen
	term.splitter.isPrinterOn = true
	return term
}

// setLineState sets the line recording fields, which no output can set together with the other fields.
func setLineState(term *Terminal) {
	term.clearedCursor, term.isShellOnAlternate, term.hasAlternateScrolled = 1, true, true
	term.primary.Row(0).Verbatim = grid.Verbatim{Text: []byte("a\tb"), HasText: true, SpaceCount: 1}
	term.recorder = lineRecorder{
		text: []byte("new"), tail: []byte("old"), overwriteStart: 1, overwriteColumn: 1,
		isRecording: true, isBuffered: true, hasPendingMove: true, hasPendingReturn: true, leftCount: 1, returnCount: 2,
		returnsInRow: true, isOverwritten: true, hasWrapped: true, wrappedSize: 3,
		differsFromCells: true, droppedSize: 4,
		x: 1, y: 1, ownsRowsBelow: true, inputLineCount: 1,
		prefix: recordedPrefix{text: []byte("a\tb"), cellText: []byte("a b")},
	}
}

func TestASnapshotHasEveryFieldOfTheTerminal(t *testing.T) {
	term := newPopulatedTerminal()
	term.images.incoming.errorReply = "EFBIG:too large" // no output sets this while data is not empty
	setLineState(term)
	before, after, isSet := map[string]string{}, map[string]string{}, map[string]bool{}
	collectFields(reflect.ValueOf(*cloneBySnapshot(t, term, AllHistory, 5)), "", "", after, isSet)
	collectFields(reflect.ValueOf(*term), "", "", before, isSet)
	for _, name := range slices.Sorted(maps.Keys(isSet)) {
		if !isSet[name] {
			t.Errorf("%s is zero: save it in Terminal.serialize and set it in newPopulatedTerminal, "+
				"or list it in unsavedFields", name)
		}
	}
	for path, value := range before {
		expect.Equal(t, path, after[path], value)
	}
}

// Sessions of different builds exchange snapshots, and detect an incompatible format only by its version.
func TestTheFormatChangesOnlyWithItsVersion(t *testing.T) {
	snapshot := newPopulatedTerminal().Snapshot(AllHistory)
	actual := fmt.Sprintf("%d %x", snapshotVersion, snapshot[len(snapshot)-crc32.Size:])
	expect.Equal(t, "the version and checksum of a known snapshot", actual, "7 2700b863")
}

func TestRestoringKeepsEveryRowThatWasSaved(t *testing.T) {
	term := New(&sharedParser, Options{Cols: 10, Rows: 2, Scrollback: 5000})
	writeLines := func(term *Terminal, from, to int) {
		for n := from; n <= to; n++ {
			term.Write(fmt.Appendf(nil, "%d\r\n", n))
		}
	}
	writeLines(term, 1, 9001)
	for _, c := range []struct{ saved, limit, rows, rowsLater, lostCount int }{
		{AllHistory, 5000, 5000, 5000, 0}, {AllHistory, 5500, 5000, 5500, 0}, {AllHistory, 10, 5000, 5000, 0},
		{3000, 9000, 3000, 4000, 6000}, {0, 10, 0, 10, 9000}, {0, 0, 0, 0, 9000},
	} {
		restored := cloneBySnapshot(t, term, c.saved, c.limit)
		expect.Equal(t, "rows", restored.Scrollback(), c.rows)
		expect.Equal(t, "text", getRowTexts(restored, -c.rows, 2), getRowTexts(term, -c.rows, 2))
		writeLines(restored, 9002, 10001)
		expect.Equal(t, "rows later", restored.Scrollback(), c.rowsLater)
		text, lostCount := restored.GetLinesAfter(0)
		expect.Equal(t, "lostCount", lostCount, c.lostCount)
		expect.Equal(t, "the first line", strings.Fields(string(text))[0], fmt.Sprint(lostCount+1))
	}
}

func TestLineTruncatedBySnapshotCountsAsLost(t *testing.T) {
	text, lostCount := cloneBySnapshot(t, newTerminal(4, 2, "abcdefgh\r\nij\r\n"), 1, 10).GetLinesAfter(0)
	expect.Equal(t, "lines", fmt.Sprint(string(text), lostCount), "ij\n1")
}

func TestCorruptOrNewerSnapshotIsAnError(t *testing.T) {
	valid := newPopulatedTerminal().Snapshot(AllHistory)
	for i := range valid {
		flipped := slices.Clone(valid)
		flipped[i] ^= 4
		for _, corrupt := range [][]byte{valid[:i], flipped} {
			if _, err := Restore(&sharedParser, corrupt, Options{}); err == nil {
				t.Fatalf("Restore accepted a snapshot that is corrupt at byte %d", i)
			}
		}
	}
	valid[len(snapshotMagic)] = 200
	_, err := Restore(&sharedParser, valid, Options{})
	expect.Equal(t, "error", err.Error(),
		fmt.Sprint("cannot restore the terminal: the snapshot has format 200, expected format ", snapshotVersion))
}

// FuzzRestore appends a valid checksum to its input, and exercises any terminal that Restore returns.
func FuzzRestore(f *testing.F) {
	for _, term := range []*Terminal{
		newPopulatedTerminal(),
		newTerminal(4, 2, "\x1b[4:3m語e\u0301👩‍💻\r\nab\r\n\n\xe8"),
		newTerminal(2, 2, "\x1b]2;a"),
	} {
		snapshot := term.Snapshot(AllHistory)
		f.Add(snapshot[:len(snapshot)-crc32.Size], "m語\u0301\r\n\x1b8\t\x1b[?1049l\x1b[3b")
	}
	f.Fuzz(func(_ *testing.T, state []byte, output string) {
		snapshot := binary.LittleEndian.AppendUint32(slices.Clone(state), crc32.ChecksumIEEE(state))
		term, err := Restore(&sharedParser, snapshot, Options{Scrollback: 10})
		if err != nil {
			return
		}
		term.SetColors(lightColors)
		for _, size := range []int{3, 20} {
			describeTerminal(term)
			term.GetLinesAfter(0)
			term.Write([]byte(output))
			term.Resize(size, size)
		}
	})
}

func BenchmarkSnapshot(b *testing.B) {
	const rows = 500_000
	term := New(&sharedParser, Options{Cols: 200, Rows: 50, Scrollback: rows})
	for n := range rows {
		term.Write(fmt.Appendf(nil, "\x1b[32mok\x1b[m %d %s\r\n", n, strings.Repeat("word ", n%28)))
	}
	snapshot := term.Snapshot(AllHistory)
	for name, operation := range map[string]func(){
		"copy":    func() { _ = slices.Clone(snapshot) },
		"save":    func() { term.Snapshot(AllHistory) },
		"restore": func() { _, _ = Restore(&sharedParser, snapshot, Options{}) },
	} {
		b.Run(name, func(b *testing.B) {
			for b.SetBytes(int64(len(snapshot))); b.Loop(); {
				operation()
			}
		})
	}
}
