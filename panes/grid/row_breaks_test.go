package grid

import (
	"math/rand/v2"
	"testing"

	"pgregory.net/rapid"
)

// pushRandomRows pushes count rows of random length. The given percentages of them wrap or have wide characters.
func pushRandomRows(h *History, r *rand.Rand, count, wrappedPercent, widePercent int) {
	row, table := NewRow(h.cols), new(Table)
	for range count {
		row.Reset(0)
		var c Cell
		for x, end, mixed := 0, r.IntN(h.cols), r.IntN(100) < widePercent; x < end; x += c.Width() {
			c = Pen(0).Cell('a')
			if mixed && r.IntN(2) == 0 {
				c = Pen(0).Cell('語').Widened()
			}
			row.Put(x, c)
		}
		row.Wrapped = r.IntN(100) < wrappedPercent
		h.Push(row, table)
	}
}

func TestIndexedBreaksEqualAFullScan(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		percentages := rapid.SampledFrom([]int{30, 0, 100, 99})
		r := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
		wrapped, wide := percentages.Draw(t, "wrapped"), percentages.Draw(t, "wide")
		limits := []int{4*chunkRowCount + 700, 3 * chunkRowCount, chunkRowCount, 5}
		h := NewHistory(rapid.SampledFrom(limits).Draw(t, "limit"), 20)
		for range 4 {
			rowCount := rapid.SampledFrom([]int{2 * chunkRowCount, chunkRowCount, 1, 300}).Draw(t, "rows")
			pushRandomRows(&h, r, rowCount, wrapped, wide)
			switch rapid.SampledFrom([]string{"", "", "pop", "end", "clear"}).Draw(t, "change") {
			case "pop":
				h.popLine(new(Table))
			case "end":
				h.EndLine()
			case "clear":
				h.Clear()
			}
			if rapid.Bool().Draw(t, "resize") {
				h.setWidth(rapid.IntRange(2, 50).Draw(t, "cols"))
			}
			var expected []rowBreak
			for n, column := h.store.first, 0; n < h.staleEnd; n++ {
				if n == h.store.first || !h.store.isWrapped(n-1) {
					expected, column = append(expected, rowBreak{n, 0}), 0
				}
				expected, column = h.appendRowBreaks(expected, n, column)
			}
			if h.countStaleRows() != len(expected) {
				t.Fatalf("counted %d breaks, expected %d", h.countStaleRows(), len(expected))
			}
			for i := 0; i < len(expected); i += 1 + r.IntN(20) {
				if actual, _ := h.findRowBounds(len(expected) - i); actual != expected[i] {
					t.Fatalf("break %d is at %v, expected %v", i, actual, expected[i])
				}
			}
		}
	})
}

func TestBreaksMoveWhenTheStartOfALineIsEvicted(t *testing.T) {
	h, row := NewHistory(2*chunkRowCount, 10), newTextRow(10, "0123456789")
	row.Wrapped = true
	for range 2 * chunkRowCount {
		h.Push(row, new(Table))
	}
	h.setWidth(7)
	for dropped := range 3 {
		cells := 10 * (2*chunkRowCount - dropped)
		if from, _ := h.findRowBounds(1); from != (rowBreak{2*chunkRowCount - 1, 9 - (cells-1)%7}) {
			t.Fatalf("with %d rows evicted, the last break is at %v", dropped, from)
		}
		h.Push(newTextRow(7, "new"), new(Table))
	}
}

func BenchmarkFirstReadAfterAResize(b *testing.B) {
	for name, wide := range map[string]int{"narrow": 0, "some wide": 5, "all wide": 100} {
		h := NewHistory(500_000, 200)
		pushRandomRows(&h, rand.New(rand.NewPCG(1, 0)), 600_000, 20, wide)
		b.Run(name+"/count", func(b *testing.B) {
			for b.Loop() {
				h.setWidth(120)
				h.Len()
			}
		})
		b.Run(name+"/read", func(b *testing.B) {
			for row, table := NewRow(120), new(Table); b.Loop(); {
				h.setWidth(120)
				h.ReadRow(h.Len()/2, row, table)
			}
		})
	}
}
