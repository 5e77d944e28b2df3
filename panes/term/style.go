package term

import "magmux/panes/grid"

// attrChanges lists the attributes that each SGR parameter without arguments clears, and then sets.
var attrChanges = [...]struct{ off, on grid.Attrs }{
	1:  {on: grid.Bold},
	2:  {on: grid.Dim},
	3:  {on: grid.Italic},
	5:  {on: grid.Blink},
	6:  {on: grid.Blink},
	7:  {on: grid.Reverse},
	8:  {on: grid.Hidden},
	9:  {on: grid.Strike},
	21: {off: grid.AnyUnderline, on: grid.DoubleUnderline},
	22: {off: grid.Bold | grid.Dim},
	23: {off: grid.Italic},
	24: {off: grid.AnyUnderline},
	25: {off: grid.Blink},
	27: {off: grid.Reverse},
	28: {off: grid.Hidden},
	29: {off: grid.Strike},
	53: {on: grid.Overline},
	55: {off: grid.Overline},
}

// underlines is indexed by the argument of SGR 4.
var underlines = [...]grid.Attrs{
	0, grid.Underline, grid.DoubleUnderline, grid.CurlyUnderline, grid.DottedUnderline, grid.DashedUnderline,
}

// setStyle handles SGR. ultraviolet's SGR parser allocates for each color, and lacks SGR 21.
func (t *Terminal) setStyle(p parameters) {
	s := &t.style
	if len(p) == 0 {
		resetStyle(s)
	}
	for len(p) > 0 {
		// A parameter's group is the parameter and its colon-separated arguments.
		n := 1
		for n < len(p) && p[n-1].HasMore() {
			n++
		}
		switch code := p.get(0); {
		case code == 0:
			resetStyle(s)
		case code == 38:
			n = readColor(p, n, &s.Fg)
		case code == 48:
			n = readColor(p, n, &s.Bg)
		case code == 58:
			n = readColor(p, n, &s.UnderlineColor)
		case code == 39:
			s.Fg = 0
		case code == 49:
			s.Bg = 0
		case code == 59:
			s.UnderlineColor = 0
		case 30 <= code && code <= 37:
			s.Fg = grid.Indexed(uint8(code - 30))
		case 40 <= code && code <= 47:
			s.Bg = grid.Indexed(uint8(code - 40))
		case 90 <= code && code <= 97:
			s.Fg = grid.Indexed(uint8(code - 90 + 8))
		case 100 <= code && code <= 107:
			s.Bg = grid.Indexed(uint8(code - 100 + 8))
		case code == 4 && n == 1:
			s.Attrs = s.Attrs&^grid.AnyUnderline | grid.Underline
		case code == 4 && p.get(1) < len(underlines):
			s.Attrs = s.Attrs&^grid.AnyUnderline | underlines[p.get(1)]
		case code < len(attrChanges):
			s.Attrs = s.Attrs&^attrChanges[code].off | attrChanges[code].on
		}
		p = p[n:]
	}
	t.updatePen()
}

// updatePen must be called after any change to the style or the table.
func (t *Terminal) updatePen() { t.pen = t.table.Pen(&t.style) }

// resetStyle keeps the link and the protection, which SGR does not control.
func resetStyle(s *grid.Style) {
	s.Fg, s.Bg, s.UnderlineColor = 0, 0, 0
	s.Attrs &= grid.Protected
}

// readColor parses "38;5;n", "38;2;r;g;b" or their forms with colons, given the size of the first group, and returns
// the number of parameters consumed.
func readColor(p parameters, groupSize int, c *grid.Color) int {
	const indexed, direct = 5, 2
	n := groupSize
	if groupSize == 1 {
		n = 2
		switch p.get(1) {
		case indexed:
			n = 3
		case direct:
			n = 5
		}
	}
	if n > len(p) {
		return len(p)
	}
	switch kind := p.get(1); {
	case kind == indexed && n >= 3 && p.get(2) <= 255:
		*c = grid.Indexed(uint8(p.get(2)))
	case kind == direct && n >= 5:
		first := min(n-3, 3) // with colons, a color space may come before red
		if r, g, b := p.get(first), p.get(first+1), p.get(first+2); r|g|b <= 255 {
			*c = grid.RGB(uint8(r), uint8(g), uint8(b))
		}
	}
	return n
}

// setProtection handles DECSCA.
func (t *Terminal) setProtection(p parameters) {
	t.style.Attrs &^= grid.Protected
	if p.get(0) == 1 {
		t.style.Attrs |= grid.Protected
	}
	t.updatePen()
}
