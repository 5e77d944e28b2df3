package term

import (
	_ "embed"
	"math"
	"strconv"
	"strings"

	"github.com/lucasb-eyer/go-colorful"

	"magmux/panes/grid"
)

//go:embed color_names.txt
var colorNames string

// parseColorSpec parses a color in the syntax of Xlib's XParseColor. ansi.XParseColor has no names
// or long "#" forms, does not scale components of one or three digits, and reads invalid digits as 0.
func parseColorSpec(spec string) (c grid.Color, ok bool) {
	spec = strings.ToLower(spec)
	if digits, found := strings.CutPrefix(spec, "#"); found {
		return parseSharpColor(digits)
	}
	space, values, found := strings.Cut(spec, ":")
	if !found {
		return lookUpColorName(spec)
	}
	fields := strings.Split(values, "/")
	if space == "rgba" && len(fields) == 4 { // rxvt's extension; a cell has no alpha
		space, fields = "rgb", fields[:3]
	}
	convert := colorSpaces[space]
	if convert == nil || len(fields) != 3 {
		return 0, false
	}
	parseComponent := parseDecimalComponent
	if space == "rgb" {
		parseComponent = parseHexComponent
	}
	var components [3]float64
	for i, field := range fields {
		components[i], ok = parseComponent(field)
		if !ok {
			return 0, false
		}
	}
	converted := convert(components[0], components[1], components[2])
	if math.IsNaN(converted.R + converted.G + converted.B) {
		return 0, false
	}
	return grid.RGB(converted.Clamped().RGB255()), true
}

// parseSharpColor parses 1 to 4 digits per component. They are the component's high bits, and are not scaled.
func parseSharpColor(digits string) (c grid.Color, ok bool) {
	value, err := strconv.ParseUint(digits, 16, 48)
	if err != nil || len(digits)%3 != 0 || len(digits) > 12 {
		return 0, false
	}
	bitCount := len(digits) / 3 * 4
	getComponent := func(index int) uint8 { return uint8(value >> (index * bitCount) << 8 >> bitCount) }
	return grid.RGB(getComponent(2), getComponent(1), getComponent(0)), true
}

func lookUpColorName(name string) (c grid.Color, ok bool) {
	_, rest, found := strings.Cut(colorNames, "\n"+strings.ReplaceAll(name, " ", "")+" #")
	if !found {
		return 0, false
	}
	return parseSharpColor(rest[:len("rrggbb")])
}

// parseHexComponent scales 1 to 4 digits to the range from 0 to 1.
func parseHexComponent(digits string) (value float64, ok bool) {
	n, err := strconv.ParseUint(digits, 16, 16)
	if err != nil || len(digits) > 4 {
		return 0, false
	}
	return float64(n) / float64(int(1)<<(4*len(digits))-1), true
}

func parseDecimalComponent(text string) (value float64, ok bool) {
	value, err := strconv.ParseFloat(text, 64)
	return value, err == nil && !math.IsInf(value, 0)
}

// colorSpaces converts from each of Xlib's color spaces, for an sRGB display.
var colorSpaces = map[string]func(a, b, c float64) colorful.Color{
	"rgb":    func(r, g, b float64) colorful.Color { return colorful.Color{R: r, G: g, B: b} },
	"rgbi":   colorful.LinearRgb,
	"ciexyz": colorful.Xyz,
	"ciexyy": colorful.Xyy,
	"cieuvy": func(u, v, luminance float64) colorful.Color {
		divisor := 6*u - 16*v + 12
		return colorful.Xyy(9*u/divisor, 4*v/divisor, luminance)
	},
	"cielab": func(l, a, b float64) colorful.Color { return colorful.Lab(l/100, a/100, b/100) },
	"cieluv": func(l, u, v float64) colorful.Color { return colorful.Luv(l/100, u/100, v/100) },
	"tekhvc": func(hue, value, chroma float64) colorful.Color {
		// TekHVC is polar CIELUV with its own unit of chroma, and hue 0 at this angle in degrees.
		const chromaScale, redAngle = 13 / 7.50725, 2.75
		return colorful.LuvLCh(value/100, chroma*chromaScale/100, hue+redAngle)
	},
}
