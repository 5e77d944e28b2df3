// Package theme holds magmux's two palettes, and the rule for choosing one.
package theme

import (
	"fmt"
	"image/color"
	"strconv"
	"strings"
)

// A Theme is the colours of magmux's own chrome. A pane's cells are never recoloured.
type Theme struct {
	Dark bool
	// Foreground and Background answer programs' colour queries when the terminal does not report its own.
	Foreground, Background color.Color
	// Surface is the status bar's background. Text and Muted are legible on it and on Background.
	Surface, Text, Muted, Border color.Color
	// OnFill is legible on each of the other colours in this line, which are legible on Surface and Background.
	OnFill, Accent, Success, Warning, Failure color.Color
	// These identify input modes, and have the same contrast.
	Normal, Scroll, Select color.Color
	// Match is the background of search matches, and OnMatch is legible on it.
	Match, OnMatch color.Color
}

func makeRGB(rgb uint32) color.Color {
	return color.RGBA{R: uint8(rgb >> 16), G: uint8(rgb >> 8), B: uint8(rgb), A: 0xff}
}

// Dark returns the theme for a dark terminal.
func Dark() Theme {
	return Theme{
		Dark: true, Foreground: makeRGB(0xe4e4e4), Background: makeRGB(0x121212),
		Surface: makeRGB(0x262626), Text: makeRGB(0xdadada), Muted: makeRGB(0x949494), Border: makeRGB(0x4e4e4e),
		OnFill: makeRGB(0x121212), Accent: makeRGB(0x5fafff), Success: makeRGB(0x87d787), Warning: makeRGB(0xffd75f),
		Failure: makeRGB(0xff8787),
		Normal:  makeRGB(0x5fd7d7), Scroll: makeRGB(0xffaf5f), Select: makeRGB(0xd787ff),
		Match: makeRGB(0xffd75f), OnMatch: makeRGB(0x121212),
	}
}

// Light returns the theme for a light terminal.
func Light() Theme {
	return Theme{
		Foreground: makeRGB(0x1c1c1c), Background: makeRGB(0xffffff),
		Surface: makeRGB(0xe4e4e4), Text: makeRGB(0x262626), Muted: makeRGB(0x626262), Border: makeRGB(0xb2b2b2),
		OnFill: makeRGB(0xffffff), Accent: makeRGB(0x005faf), Success: makeRGB(0x005f00), Warning: makeRGB(0x875f00),
		Failure: makeRGB(0xaf0000),
		Normal:  makeRGB(0x005f5f), Scroll: makeRGB(0xa04000), Select: makeRGB(0x8700af),
		Match: makeRGB(0xffd75f), OnMatch: makeRGB(0x121212),
	}
}

// ForBackground returns Dark if isDark is true, and otherwise Light.
func ForBackground(isDark bool) Theme {
	if isDark {
		return Dark()
	}
	return Light()
}

// A Choice is the theme setting from one source.
type Choice uint8

// The choices. Auto defers to the next source.
const (
	Auto Choice = iota
	UseDark
	UseLight
)

// ParseChoice parses "light", "dark" or "auto", in any letter case. An empty name means Auto.
func ParseChoice(name string) (Choice, error) {
	switch strings.ToLower(strings.TrimSpace(name)) {
	case "", "auto":
		return Auto, nil
	case "dark":
		return UseDark, nil
	case "light":
		return UseLight, nil
	}
	return Auto, fmt.Errorf("%q is not light, dark or auto", name)
}

// Resolve returns the theme of the first source that is not Auto. If there is none it uses colorFgBg, the value of
// COLORFGBG, and sets isFallback: the terminal's reply to a colour query then takes precedence.
func Resolve(colorFgBg string, sources ...Choice) (t Theme, isFallback bool) {
	for _, choice := range sources {
		if choice != Auto {
			return ForBackground(choice == UseDark), false
		}
	}
	fields := strings.Split(colorFgBg, ";")
	background, _ := strconv.Atoi(strings.TrimSpace(fields[len(fields)-1]))
	isLight := len(fields) > 1 && (background == 7 || 9 <= background && background <= 15)
	return ForBackground(!isLight), true
}
