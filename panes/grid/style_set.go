package grid

import (
	"hash/maphash"
	"math/bits"
	"slices"
)

// styleSet interns styles, assigning each a small ID. A true-color image creates a new style for every cell, and a Go
// map took half of the time to print one.
type styleSet struct {
	keys  []styleKey
	links textSet
	// slots is an open-addressing hash table, at most half full. The bits under the mask are an ID plus 1, or 0 if the
	// slot is empty. The other bits come from the key's hash, which avoids loading most keys that differ.
	slots []uint32
}

// A styleKey is a Style in half the size, with no pointer for the garbage collector to scan.
type styleKey struct {
	// colors holds the foreground, and the background in the bits above it.
	colors uint64
	// rest holds the underline color, then the attributes, then the link's ID plus 1, or 0 for no link.
	rest uint64
}

const (
	colorBits = 25
	colorMask = 1<<colorBits - 1
	linkShift = colorBits + 16
)

// makeKey returns the key for s, and interns its link.
func (set *styleSet) makeKey(s *Style) styleKey {
	k := styleKey{uint64(s.Fg) | uint64(s.Bg)<<colorBits, uint64(s.UnderlineColor) | uint64(s.Attrs)<<colorBits}
	if s.Link != "" {
		k.rest |= uint64(1+set.links.intern(s.Link)) << linkShift
	}
	return k
}

func (set *styleSet) getStyle(n int) Style {
	k := set.keys[n]
	s := Style{
		Fg: Color(k.colors & colorMask), Bg: Color(k.colors >> colorBits),
		UnderlineColor: Color(k.rest & colorMask), Attrs: Attrs(k.rest >> colorBits),
	}
	if link := k.rest >> linkShift; link != 0 {
		s.Link = set.links.values[link-1]
	}
	return s
}

// styleSalt prevents output from forcing hash collisions. It never affects an ID.
var styleSalt = maphash.Bytes(maphash.MakeSeed(), []byte{0})

func (k styleKey) hash() uint32 {
	const goldenRatio = 0x9e3779b97f4a7c15
	high, low := bits.Mul64(k.colors^styleSalt, k.rest^bits.RotateLeft64(styleSalt, 32))
	return uint32((high ^ low) * goldenRatio >> 32)
}

// findID returns the ID of k. If k is not in the set, it is inserted only if shouldInsert is set.
func (set *styleSet) findID(k styleKey, shouldInsert bool) (n int, found bool) {
	n = len(set.keys)
	if 2*n >= len(set.slots) {
		set.keys = slices.Grow(set.keys, n+1)
		set.rebuildSlots(n)
	}
	hash, mask := k.hash(), uint32(len(set.slots)-1)
	slotIndex := hash & mask
	for ; set.slots[slotIndex] != 0; slotIndex = (slotIndex + 1) & mask {
		if slot := set.slots[slotIndex]; slot&^mask == hash&^mask && set.keys[slot&mask-1] == k {
			return int(slot&mask - 1), true
		}
	}
	if shouldInsert {
		set.keys = append(set.keys, k)
		set.slots[slotIndex] = hash&^mask | uint32(n+1)
	}
	return n, false
}

// rebuildSlots rebuilds the hash table with capacity for count styles.
func (set *styleSet) rebuildSlots(count int) {
	if size := max(16, 1<<bits.Len(uint(2*count))); size != len(set.slots) {
		set.slots = make([]uint32, size)
	}
	clear(set.slots) // even if newly allocated: a page that is read before it is written faults twice
	mask := uint32(len(set.slots) - 1)
	for i, k := range set.keys {
		hash := k.hash()
		slotIndex := hash & mask
		for set.slots[slotIndex] != 0 {
			slotIndex = (slotIndex + 1) & mask
		}
		set.slots[slotIndex] = hash&^mask | uint32(i+1)
	}
}

// compact removes the styles that no cell of rows uses, and renumbers the rest. It works in place, because the set is
// likely to grow to the same size again.
func (set *styleSet) compact(rows [][]Cell) {
	oldCount := len(set.keys)
	if len(set.slots) < oldCount { // a loaded set has no slots yet
		set.rebuildSlots(oldCount)
	}
	// Until they are rebuilt, the slots hold each style's new ID plus 1.
	newIDs := set.slots[:oldCount]
	clear(newIDs)
	for _, cells := range rows {
		for _, c := range cells {
			if pen := c.Pen(); pen.isInterned() {
				newIDs[pen.getStyleID()] = 1
			}
		}
	}
	old := styleSet{keys: set.keys, links: textSet{values: set.links.takeValues()}}
	set.keys = set.keys[:0]
	if cap(set.keys) > 4*oldCount {
		set.keys = nil
	}
	for i, used := range newIDs {
		if used != 0 {
			style := old.getStyle(i)
			set.keys = append(set.keys, set.makeKey(&style))
			newIDs[i] = uint32(len(set.keys))
		}
	}
	for _, cells := range rows {
		for x, c := range cells {
			if pen := c.Pen(); pen.isInterned() {
				cells[x] = c.WithPen(newInternedPen(int(newIDs[pen.getStyleID()] - 1)))
			}
		}
	}
	set.rebuildSlots(oldCount)
}
