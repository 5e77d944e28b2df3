package termtest

import (
	"fmt"
	"strings"

	"pgregory.net/rapid"
)

// A Line is a program's output for one line, without its newline, and the text that a reader should receive.
type Line struct{ Output, Expected string }

// Lines generates the output of a program that does not position the cursor. The expected text is built from the same
// random draws, without parsing the output.
func Lines() *rapid.Generator[[]Line] {
	return rapid.Custom(func(t *rapid.T) []Line {
		minCount := rapid.IntRange(0, 30).Draw(t, "minCount")
		line := rapid.OneOf(generateStyledLine(), generateStyledLine(), generateProgressBar(), generateLongLine())
		return rapid.SliceOfN(line, minCount, 30).Draw(t, "lines")
	})
}

// JoinLines returns the concatenated output and the concatenated expected text of lines.
func JoinLines(lines []Line) (output, expected string) {
	var outputs, texts strings.Builder
	for _, line := range lines {
		outputs.WriteString(line.Output + "\r\n")
		texts.WriteString(line.Expected + "\n")
	}
	return outputs.String(), texts.String()
}

func generateStyledLine() *rapid.Generator[Line] {
	special := rapid.SampledFrom([]string{"\t", "\t\t", " ", "    ", "\u200b", "\u0301", "\x00", "\x1f"})
	word := rapid.OneOf(Text(12), special)
	// grep --color erases to the end of the line after each change of style.
	escape := rapid.SampledFrom([]string{"", "", "\x1b[31m", "\x1b[m\x1b[K", "\x1b[1;44m", "\x1b[38;2;1;2;3m", "\a"})
	return rapid.Custom(func(t *rapid.T) (line Line) {
		for _, text := range rapid.SliceOfN(word, 0, 8).Draw(t, "words") {
			line.Output += text + escape.Draw(t, "escape")
			line.Expected += text
		}
		return line
	})
}

func generateLongLine() *rapid.Generator[Line] {
	return rapid.Custom(func(t *rapid.T) Line {
		unit, count := generateStyledLine().Draw(t, "unit"), rapid.IntRange(2, 100).Draw(t, "count")
		return Line{strings.Repeat(unit.Output, count), strings.Repeat(unit.Expected, count)}
	})
}

// generateProgressBar generates frames that overwrite each other in each of the common ways.
func generateProgressBar() *rapid.Generator[Line] {
	return rapid.Custom(func(t *rapid.T) (line Line) {
		label, width := Text(6).Draw(t, "label"), rapid.IntRange(1, 60).Draw(t, "width")
		fill := rapid.SampledFrom([]string{"=", "█"}).Draw(t, "fill")
		separator := rapid.SampledFrom([]string{"\r", "\r\x1b[K", "\x1b[2K\r", "\x1b[1G"}).Draw(t, "separator")
		for i, done := range rapid.SliceOfN(rapid.IntRange(0, width), 1, 5).Draw(t, "frames") {
			bar := strings.Repeat(fill, done) + strings.Repeat(" ", width-done)
			line.Expected = fmt.Sprintf("%s[%s] %3d", label, bar, done)
			if i > 0 {
				line.Output += separator
			}
			line.Output += line.Expected
		}
		switch rapid.IntRange(0, 2).Draw(t, "ending") {
		case 1:
			line.Output += " |\b/\b-\bok"
			line.Expected += " ok"
		case 2: // shorter text overwrites only the start of the frame
			line.Output += "\r" + label + "<"
			line.Expected = label + "<" + line.Expected[len(label)+1:]
		}
		return line
	})
}
