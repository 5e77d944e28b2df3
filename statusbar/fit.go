package statusbar

import (
	"slices"
	"strings"

	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/x/ansi"
)

// A Part is a styled segment of a line. As the line narrows, the part with the lowest Priority is dropped first.
type Part struct {
	Text     string
	Priority int
	section  section
	width    int
}

// FitParts joins as many parts as fit in width.
func FitParts(parts []Part, separator string, width int) string {
	measure := func(parts []Part) int { return measureSection(parts, sectionMiddle, lipgloss.Width(separator)) }
	parts = dropPartsToFit(parts, width, measure)
	if len(parts) == 1 {
		return ansi.Truncate(parts[0].Text, width, "")
	}
	return joinSection(parts, sectionMiddle, separator)
}

func dropPartsToFit(parts []Part, width int, measure func([]Part) int) []Part {
	for parts = measureParts(parts); len(parts) > 1 && measure(parts) > width; {
		lowest := 0
		for i, p := range parts {
			if p.Priority <= parts[lowest].Priority {
				lowest = i
			}
		}
		parts = slices.Delete(parts, lowest, lowest+1)
	}
	return parts
}

func measureParts(parts []Part) []Part {
	for i := range parts {
		parts[i].width = lipgloss.Width(parts[i].Text)
	}
	return parts
}

// measureSection returns the width of the parts in the target section, with gap columns between adjacent parts.
func measureSection(parts []Part, target section, gap int) (width int) {
	for _, p := range parts {
		if p.section == target {
			width += p.width + gap
		}
	}
	return max(0, width-gap)
}

func joinSection(parts []Part, target section, separator string) string {
	texts := make([]string, 0, typicalPartCount)
	for _, p := range parts {
		if p.section == target {
			texts = append(texts, p.Text)
		}
	}
	return strings.Join(texts, separator)
}

// Truncate shortens plain text to width. ansi.Truncate would count a keycap emoji as one column.
func Truncate(text string, width int) string {
	prefixLength := 0 // the length of the longest prefix that fits with the ellipsis
	for end, used := 0, 0; end < len(text); {
		cluster, columns := ansi.FirstGraphemeCluster(text[end:], ansi.GraphemeWidth)
		end, used = end+len(cluster), used+columns
		if used > width {
			return text[:prefixLength] + "…"
		} else if used < width {
			prefixLength = end
		}
	}
	return text
}
