package panel

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"
)

// durationWidth is the maximum width of formatDuration's result, as in "59m 59s".
const durationWidth = 7

func formatDuration(d time.Duration) string {
	switch seconds := int(d.Seconds()); {
	case d < time.Minute:
		return fmt.Sprintf("%.1fs", max(0, d).Truncate(100*time.Millisecond).Seconds())
	case d < time.Hour:
		return fmt.Sprintf("%dm %ds", seconds/60, seconds%60)
	default:
		return fmt.Sprintf("%dh %dm", seconds/3600, seconds/60%60)
	}
}

// formatSeconds formats d for a clock that ticks once a second.
func formatSeconds(d time.Duration) string {
	if d < time.Minute {
		return fmt.Sprintf("%ds", max(0, int(d.Seconds())))
	}
	return formatDuration(d)
}

// formatCountdown rounds up, so that it shows zero only at the deadline.
func formatCountdown(remaining time.Duration) string {
	return formatSeconds(remaining + time.Second - 1)
}

// formatOffset formats the time since the ledger's first entry, in five cells.
func formatOffset(d time.Duration) string {
	switch seconds := max(0, int(d.Seconds())); {
	case d < time.Hour:
		return fmt.Sprintf("%02d:%02d", seconds/60, seconds%60)
	case d < 100*time.Hour:
		return fmt.Sprintf("%2dh%02d", seconds/3600, seconds/60%60)
	default:
		return fmt.Sprintf("%4dd", seconds/86400)
	}
}

// scaleToCells returns part/whole of cells. Any positive part gets at least one cell.
func scaleToCells[N int | time.Duration](part, whole N, cells int) int {
	if part <= 0 || whole <= 0 {
		return 0
	}
	return min(cells, max(1, int(math.Round(float64(part)/float64(whole)*float64(cells)))))
}

func formatSparkline(turns []time.Duration) string {
	levels := []rune("▁▂▃▄▅▆▇█")
	line := make([]rune, len(turns))
	for i, duration := range turns {
		line[i] = levels[max(0, scaleToCells(duration, slices.Max(turns), len(levels))-1)]
	}
	return string(line)
}

func makeSpaces(n int) string { return strings.Repeat(" ", max(0, n)) }

// truncate shortens text to width and, unlike statusbar.Truncate, keeps its escape sequences. It measures the result,
// because ansi.Truncate counts a keycap emoji as one cell.
func truncate(text string, width int) string {
	for limit := width; limit > 0; limit-- {
		if short := ansi.Truncate(text, limit, "…"); ansi.StringWidth(short) <= width {
			return short
		}
	}
	return ""
}

// padRight pads or truncates text to exactly width cells.
func padRight(text string, width int) string {
	text = truncate(text, width)
	return text + makeSpaces(width-ansi.StringWidth(text))
}

func padLeft(text string, width int) string { return makeSpaces(width-ansi.StringWidth(text)) + text }

// justify aligns left and right at the two ends of a row. right is omitted if both do not fit.
func justify(left, right string, width int) string {
	gap := width - ansi.StringWidth(left) - ansi.StringWidth(right)
	if gap < 1 || right == "" {
		return left
	}
	return left + makeSpaces(gap) + right
}

// selectFirstFit returns the first of forms that fits in width, or else the last.
func selectFirstFit(width int, forms ...string) string {
	for _, form := range forms {
		if ansi.StringWidth(form) <= width {
			return form
		}
	}
	return forms[len(forms)-1]
}
