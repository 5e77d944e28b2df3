package term

import (
	"fmt"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"magmux/panes/grid"
	"magmux/panes/term/termtest"
	"magmux/sockapi/expect"
)

const batchSize = 16 << 10

// A flood is a prefix followed by an unbounded sequence of units.
type flood struct {
	prefix string
	unit   func(n int) string
}

func newRepeatingFlood(prefix, unit string) flood {
	return flood{prefix, func(int) string { return unit }}
}

func (f flood) generate(size int) []byte {
	out := []byte(f.prefix)
	for n := 0; len(out) < size; n++ {
		out = append(out, f.unit(n)...)
	}
	return out
}

func listPathologicalFloods() map[string]flood {
	random, noise := rand.NewChaCha8([32]byte{}), make([]byte, 256)
	return map[string]flood{
		"random bytes": {"", func(int) string {
			_, _ = random.Read(noise)
			return string(noise)
		}},
		"an endless OSC":  newRepeatingFlood("\x1b]2;", "title"),
		"an endless copy": newRepeatingFlood("\x1b]52;c;", "AAAA"),
		"an endless DCS":  newRepeatingFlood("\x1bPq", "#0~~-"),
		"an endless APC":  newRepeatingFlood("\x1b_Ga=T;", "AAAA"),
		"an endless CSI":  newRepeatingFlood("\x1b[", "1;"),
		"an endless mark": newRepeatingFlood("e", "\u0301"),
		"one line":        newRepeatingFlood("", "http://"),
		"queries":         newRepeatingFlood("", "\x1b]11;?\a\x1b[6n\x1b[c\x1bP+q436f;;;;\x1b\\"),
		"events":          newRepeatingFlood("", "\a\x1b]7501;state=idle\a\x1b]9;hello\a\x1b[22t\x1b[>1u"),
		"images":          {"", func(n int) string { return formatGraphics(fmt.Sprint("s=1,v=1,i=", n), "abcd") }},
		"colors": {"", func(n int) string {
			return fmt.Sprintf("\x1b[48;2;%d;%d;%dmx", n>>16&0xff, n>>8&0xff, n&0xff)
		}},
		"links":      {"", func(n int) string { return fmt.Sprintf("\x1b]8;;http://a/%d\ax", n) }},
		"long links": {"", func(n int) string { return fmt.Sprintf("\x1b]8;;http://a/%04000d\ax", n) }},
		"clusters": {"", func(n int) string {
			return string([]rune{0x4e00 + rune(n%20000), 0x300 + rune(n/20000%100)})
		}},
	}
}

func measureLiveHeap() int {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return int(stats.HeapAlloc)
}

// The replies and the events are never taken, as if the program never read its input.
func TestFloodRetainsBoundedMemoryAndResetRecoversThePane(t *testing.T) {
	// This is what reset(1) sends under TERM=xterm-256color.
	const reset = "\x1bc\x1b]104\a\x1b[!p\x1b[?3;4l\x1b[4l\x1b>\x1b[?69l"
	const prompt = "\x1b]8;;file:///a\a$\x1b]8;;\a ok"
	newTerminal(2, 2, "\x1b[?1h") // allocates the shared parser's memory before the measurement
	for name, f := range listPathologicalFloods() {
		t.Run(name, func(t *testing.T) {
			size, bound := 4<<20, 2<<20+grid.RetainedTextBytes
			if strings.HasPrefix(name, "an endless") {
				size += MaxSequenceBytes
			} else if name == "long links" {
				size, bound = 40<<20, 20<<20
			}
			output := f.generate(size)
			before := measureLiveHeap()
			term := New(&sharedParser, Options{Cols: 80, Rows: 60, Scrollback: 100, ImagePrefix: "/i/"})
			for chunk := range slices.Chunk(output, batchSize) {
				term.Write(chunk)
			}
			if retainedBytes := measureLiveHeap() - before; retainedBytes > bound {
				t.Errorf("%d bytes retained after %d bytes of output", retainedBytes, len(output))
			}
			runtime.KeepAlive(output)
			term.Write([]byte(reset))
			term.Write([]byte(prompt))
			fresh := newTerminal(80, 60, prompt)
			for y := range term.rows {
				actual := string(term.table.AppendStyled(nil, term.LinkedRow(y)))
				expect.Equal(t, "row", actual, string(fresh.table.AppendStyled(nil, fresh.Row(y))))
			}
			expect.Equal(t, "cursor", term.cursor, fresh.cursor)
			expect.Equal(t, "modes", term.modes, fresh.modes)
			expect.Equal(t, "margins", term.margins, fresh.margins)
			expect.Equal(t, "tab stops", term.tabs, fresh.tabs)
			expect.Equal(t, "input modes", term.InputModes(), fresh.InputModes())
			expect.Equal(t, "alternate screen", term.IsAlternateScreen(), false)
			expect.Equal(t, "the style mapper is nil", term.GetStyleMapper() == nil, true)
		})
	}
}

func TestREPEqualsRepeatedPrinting(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		cols, rows := colsGenerator.Draw(t, "cols"), rowsGenerator.Draw(t, "rows")
		before := termtest.Output().Draw(t, "before")
		r := rapid.SampledFrom([]string{"é", "語", "😀", "🇯"}).Draw(t, "rune")
		n := rapid.IntRange(1, cols*rows).Draw(t, "n")
		repeated := newTerminal(cols, rows, before, fmt.Sprintf("%s\x1b[%db", r, n))
		printed := newTerminal(cols, rows, before, strings.Repeat(r, n+1))
		if repeated.lastPrinted == []rune(r)[0] {
			expect.Equal(t, "repeated", describeTerminal(repeated), describeTerminal(printed))
		}
	})
}

func TestEdgeCasesMatchXterm(t *testing.T) {
	const sideMargins = "\x1b[?69h\x1b[3;9s"
	for output, expected := range map[string]string{
		"a\x1b[0T":                      "a*",
		"a\x1b[1;1;1;1;1T":              "a*",
		"a\x1b[T":                       " *\na",
		"abc" + sideMargins + "\x1b[4h": "*bc",
		sideMargins + "\x1b[12G\t":      "        *",
		"\x1b[?6h\x1b#8\x1b[2J\x1b[2r":  "*",
	} {
		expect.Equal(t, fmt.Sprintf("%q", output), getAllText(newTerminal(12, 4, output, "*"), TextOptions{}), expected)
	}
}

func TestSelectiveEraseKeepsOnlyProtectedText(t *testing.T) {
	term := newTerminal(12, 2, "ab\x1b[1\"q語c\x1b[0\"q語d\x1b[1\"qe\x1b[44m\x1b[?2J")
	expect.Equal(t, "rows", getRowTexts(term, 0, 2), []string{"  語c   e", ""})
	expect.Equal(t, "the erased cells", getStyleAt(term, 5, 0), grid.Style{Bg: grid.Indexed(4)})
}

// The time per byte should be the same for each size.
func BenchmarkPathologicalFloods(b *testing.B) {
	for name, f := range listPathologicalFloods() {
		for _, size := range []int{5 << 20, 50 << 20} {
			b.Run(fmt.Sprint(name, "/", size>>20, "MiB"), func(b *testing.B) {
				output := f.generate(size)
				for b.SetBytes(int64(size)); b.Loop(); {
					term := newTerminal(200, 50)
					for chunk := range slices.Chunk(output, batchSize) {
						term.Write(chunk)
					}
				}
			})
		}
	}
}

// listExpensiveFloods returns the sequences with the highest cost per byte, on a screen of 400 by 120.
func listExpensiveFloods() map[string]flood {
	const sideMargins, blue, protected = "\x1b[?69h\x1b[2;399s\x1b[120;2H", "\x1b[44m", "\x1b[1\"qx\x1b[0\"q"
	return map[string]flood{
		"REP in sides":  newRepeatingFlood("\x1b[?69h\x1b[5;7s\x1b[1;5H#", "\x1b[1999b"),
		"text in sides": newRepeatingFlood("\x1b[?69h\x1b[5;6s\x1b[120;5H", "ab"),
		"RI":            newRepeatingFlood(blue, "\x1bM"),
		"ICH":           newRepeatingFlood(blue, "\x1b[@"),
		"DECCOLM":       newRepeatingFlood(blue+"\x1b[?40h", "\x1b[?3h"),
		"REP":           newRepeatingFlood("x", "\x1b[99999b"),
		"REP wide":      newRepeatingFlood("語", "\x1b[99999b"),
		"REP insert":    newRepeatingFlood("\x1b[4hx", "\x1b[99999b"),
		"ED":            newRepeatingFlood(blue, "\x1b[2J"),
		"DECSED":        newRepeatingFlood(blue+protected, "\x1b[?2J"),
		"DECALN":        newRepeatingFlood("", "\x1b#8"),
		"RIS":           newRepeatingFlood("", "\x1bc"),
		"RIS and 1049":  newRepeatingFlood("", "\x1bc\x1b[?47h"),
		"1049":          newRepeatingFlood(blue, "\x1b[?1049"+strings.Repeat(";1049", 20)+"h"),
		"SU":            newRepeatingFlood(blue, "\x1b[999S"),
		"IL":            newRepeatingFlood(blue, "\x1b[999L"),
		"SL":            newRepeatingFlood("\x1b#8", "\x1b[ @"),
		"LF":            newRepeatingFlood(blue, "\n"),
		"LF in sides":   newRepeatingFlood(sideMargins, "\n"),
		"insert":        newRepeatingFlood("\x1b[4h", "x"),
		"updates":       newRepeatingFlood("\x1b#8", "\x1b[?2026;1h\x1b[?2026;1l"),
	}
}

// Each iteration is one bounded write, which is how long the event loop is blocked.
func BenchmarkWholeScreenEscapes(b *testing.B) {
	for name, f := range listExpensiveFloods() {
		b.Run(name, func(b *testing.B) {
			output, term := newRepeatingFlood("", f.unit(0)).generate(batchSize), newTerminal(400, 120, f.prefix)
			for b.Loop() {
				term.WriteBounded(output)
			}
		})
	}
}
