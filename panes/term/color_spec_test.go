package term

import (
	"fmt"
	"testing"

	"magmux/sockapi/expect"
)

func TestXColorSpecifications(t *testing.T) {
	for spec, expected := range map[string]string{
		"#3a7": "30a070", "#12aB56": "12ab56", "#123456789": "124578", "#123456789abc": "12569a",
		"rgb:3/a/7": "33aa77", "RGB:12/345/6789": "123467", "rgb:00ff/0100/ffff": "0101ff",
		"rgba:ff/00/80/00": "ff0080",
		"rgbi:1/0/0.2158":  "ff0080", "red": "ff0000", "Light Sky Blue": "87cefa", "gray50": "7f7f7f",
		"CIEXYZ:0.4124/0.2126/0.0193": "ff0000", "CIExyY:0.3/0.6/0.7152": "00ff00", "CIEuvY:0.1978/0.4683/1": "ffffff",
		"CIELab:53.24/80.09/67.2": "ff0000", "CIELuv:53.24/175.01/37.76": "ff0000", "TekHVC:0/100/0": "ffffff",
	} {
		checkWholeAndBytewise(10, 2, "\x1b]11;"+spec+"\a", func(term *Terminal) {
			r, g, b, _ := term.colors.overrides[BackgroundSlot].RGB()
			expect.Equal(t, spec, fmt.Sprintf("%02x%02x%02x", r, g, b), expected)
		})
	}
}

func TestAnInvalidColorSpecificationChangesNothing(t *testing.T) {
	for _, spec := range []string{
		"", "#", "#12", "#1234", "#12345g", "#000000000000000", "#+12", "rgb:", "rgb:1/2", "rgb:1/2/3/4", "rgb:zz/0/0",
		"rgb:00000/0/0", "rgbi:nan/0/0", "rgbi:inf/0/0", "hsl:1/2/3", "re", "no such color",
	} {
		expect.Equal(t, spec, newTerminal(10, 2, "\x1b]4;1;"+spec+"\a").GetStyleMapper() == nil, true)
	}
}
