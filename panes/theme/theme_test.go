package theme

import (
	"image/color"
	"math"
	"testing"
)

func TestParseChoiceAcceptsOnlyThreeNames(t *testing.T) {
	for name, expected := range map[string]Choice{"": Auto, "auto": Auto, "dark": UseDark, " Light ": UseLight} {
		if actual, err := ParseChoice(name); actual != expected || err != nil {
			t.Errorf("ParseChoice(%q) = %v, %v; expected %v", name, actual, err, expected)
		}
	}
	if actual, err := ParseChoice("solarized"); actual != Auto || err == nil {
		t.Errorf("ParseChoice of an unknown name = %v, %v; expected Auto and an error", actual, err)
	}
}

func TestResolveUsesFirstNonAutoSource(t *testing.T) {
	for _, c := range []struct {
		colorFgBg        string
		sources          []Choice
		dark, isFallback bool
	}{
		{"0;15", []Choice{UseDark, UseLight}, true, false},
		{"15;0", []Choice{Auto, UseLight, UseDark}, false, false},
		{"", []Choice{Auto}, true, true},
		{"0;7", nil, false, true},
		{"0;default;15", nil, false, true},
		{"0;9", nil, false, true},
		{"15;6", nil, true, true},
		{"15;8", nil, true, true},
		{"0;16", nil, true, true},
		{"15", nil, true, true},
		{"15;default", nil, true, true},
	} {
		actual, isFallback := Resolve(c.colorFgBg, c.sources...)
		if actual.Dark != c.dark || isFallback != c.isFallback {
			t.Errorf("%+v: Dark is %t and isFallback is %t", c, actual.Dark, isFallback)
		}
	}
}

// computeContrast returns the contrast ratio that WCAG 2 defines.
func computeContrast(a, b color.Color) float64 {
	luminance := func(c color.Color) float64 {
		linear := func(n uint32) float64 { return math.Pow((float64(n)/0xffff+0.055)/1.055, 2.4) }
		r, g, b, _ := c.RGBA()
		return 0.2126*linear(r) + 0.7152*linear(g) + 0.0722*linear(b) + 0.05
	}
	return max(luminance(a)/luminance(b), luminance(b)/luminance(a))
}

func TestBothThemesHaveSufficientContrast(t *testing.T) {
	for _, th := range []Theme{Dark(), Light()} {
		for _, text := range []color.Color{
			th.Text, th.Muted, th.Accent, th.Success, th.Warning, th.Failure, th.Normal, th.Scroll, th.Select,
		} {
			for _, background := range []color.Color{th.Surface, th.Background, th.OnFill} {
				if ratio := computeContrast(text, background); ratio < 4.5 {
					t.Errorf("%v on %v has a contrast of %.1f", text, background, ratio)
				}
			}
		}
	}
}
