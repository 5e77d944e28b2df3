package term

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

func BenchmarkOrdinaryOutput(b *testing.B) {
	generateWords := func(n int) string { return strings.Repeat("lorem ipsum ", 1+n%11) + "end" }
	for name, f := range map[string]flood{
		"plain": {"", func(n int) string { return generateWords(n) + "\r\n" }},
		"color": {"", func(n int) string {
			return strings.Repeat("\x1b[1;31mlorem\x1b[0m ipsum \x1b[38;5;99mdolor\x1b[39m ", 1+n%5) + "\r\n"
		}},
		"unicode": {"", func(n int) string { return strings.Repeat("語語 жук e\u0301 😀 ", 1+n%5) + "\r\n" }},
		"tabs":    {"", func(n int) string { return "\t\t" + generateWords(n) + "\r\n" }},
		"redraws": {"", func(n int) string {
			erase := strings.Repeat("\x1b[2K\x1b[1A", 8) + "\x1b[2K\x1b[G"
			return erase + strings.Repeat("● "+generateWords(n)+"\r\n", 8+n%2)
		}},
		"full screen": {"\x1b[?1049h", func(n int) string {
			return fmt.Sprintf("\x1b[%d;%dH\x1b[31;44m%s\x1b[m\x1b[K", 1+n%45, 1+n%60, generateWords(n%5))
		}},
		"progress": {"", func(n int) string { return "\r" + generateWords(n) }},
		"one line": {"", generateWords},
	} {
		for _, scrollback := range []int{1000, 10_000} {
			b.Run(fmt.Sprint(name, "/", scrollback), func(b *testing.B) {
				output := f.generate(4 << 20)
				term := New(&sharedParser, Options{Cols: 200, Rows: 50, Scrollback: scrollback})
				b.SetBytes(int64(len(output)))
				for b.Loop() {
					for chunk := range slices.Chunk(output, batchSize) {
						term.Write(chunk)
					}
				}
			})
		}
	}
}
