package grid

import "github.com/charmbracelet/x/ansi"

// attrCodes lists the SGR parameter that turns each attribute on.
var attrCodes = [...]struct {
	attr Attrs
	code string
}{
	{Bold, "1"}, {Dim, "2"}, {Italic, "3"}, {Underline, "4"}, {Blink, "5"},
	{Reverse, "7"}, {Hidden, "8"}, {Strike, "9"},
	{DoubleUnderline, "4:2"}, {CurlyUnderline, "4:3"},
	{DottedUnderline, "4:4"}, {DashedUnderline, "4:5"}, {Overline, "53"},
}

// AppendStyleChange appends the escape sequences that switch a terminal between the styles from and to.
func AppendStyleChange(dst []byte, from, to *Style) []byte {
	if from.Link != to.Link {
		if to.Link == "" {
			dst = append(dst, ansi.ResetHyperlink()...)
		} else {
			dst = append(append(append(dst, "\x1b]8;"...), to.Link...), ansi.BEL)
		}
	}
	start := len(dst)
	dst = AppendSGRParams(append(dst, "\x1b["...), from, to)
	if len(dst) == start+2 {
		return dst[:start]
	}
	return append(dst, 'm')
}

// AppendSGRParams appends the parameters of the SGR sequence that switches between the styles from and to.
func AppendSGRParams(dst []byte, from, to *Style) []byte {
	start := len(dst)
	toPlain := to.Attrs == 0 && to.Fg|to.Bg|to.UnderlineColor == 0
	if from.Attrs&^to.Attrs != 0 || toPlain && from.Fg|from.Bg|from.UnderlineColor != 0 {
		dst = append(dst, "0;"...)
		from = &Style{}
	}
	if added := to.Attrs &^ from.Attrs; added != 0 {
		for _, a := range attrCodes {
			if added&a.attr != 0 {
				dst = append(append(dst, a.code...), ';')
			}
		}
	}
	if from.Fg != to.Fg {
		dst = appendColor(dst, to.Fg, 30)
	}
	if from.Bg != to.Bg {
		dst = appendColor(dst, to.Bg, 40)
	}
	if from.UnderlineColor != to.UnderlineColor {
		dst = appendColor(dst, to.UnderlineColor, underlineColorBase)
	}
	return dst[:max(start, len(dst)-1)]
}

const underlineColorBase = 50

// appendColor appends the SGR parameters for c. base is 30 (foreground), 40 (background) or 50 (underline).
func appendColor(dst []byte, c Color, base uint8) []byte {
	index, indexed := c.Index()
	r, g, b, isRGB := c.RGB()
	switch {
	case base == underlineColorBase && isRGB:
		// With colons, a terminal that does not support underline colors also skips the arguments.
		return appendNumbers(append(dst, "58:2::"...), ':', r, g, b)
	case base == underlineColorBase && indexed:
		return appendNumbers(dst, ':', base+8, 5, index)
	case isRGB:
		return appendNumbers(dst, ';', base+8, 2, r, g, b)
	case !indexed:
		return appendNumbers(dst, ';', base+9)
	case index < 8:
		return appendNumbers(dst, ';', base+index)
	case index < 16:
		return appendNumbers(dst, ';', base+60+index-8)
	default:
		return appendNumbers(dst, ';', base+8, 5, index)
	}
}

func appendNumbers(dst []byte, separator byte, numbers ...uint8) []byte {
	for _, n := range numbers {
		switch { // strconv took a tenth of the time to paint a true-color image
		case n >= 100:
			dst = append(dst, '0'+n/100, '0'+n/10%10, '0'+n%10, separator)
		case n >= 10:
			dst = append(dst, '0'+n/10, '0'+n%10, separator)
		default:
			dst = append(dst, '0'+n, separator)
		}
	}
	dst[len(dst)-1] = ';'
	return dst
}

// AppendStyled appends the text of a row with the sequences for its styles. It
// starts and ends in the default style.
func (t *Table) AppendStyled(dst []byte, row *Row) []byte {
	var pen Pen
	var style Style
	for _, c := range row.getLineCells() {
		if c.Pen() != pen {
			next := t.Style(c.Pen())
			dst = AppendStyleChange(dst, &style, &next)
			pen, style = c.Pen(), next
		}
		dst = t.AppendText(dst, c)
	}
	return AppendStyleChange(dst, &style, &Style{})
}
