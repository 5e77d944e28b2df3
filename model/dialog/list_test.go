package dialog

import (
	"fmt"
	"testing"

	"charm.land/lipgloss/v2"
	"pgregory.net/rapid"

	"magmux/panes/theme"
	"magmux/sockapi/expect"
)

func TestListLinesHaveExactWidth(t *testing.T) {
	env := &Environment{Theme: new(theme.Dark())}
	rapid.Check(t, func(t *rapid.T) {
		l := list[int]{columns: listSwitcherColumns()}
		text := rapid.StringOfN(rapid.RuneFrom([]rune("ab /語é\x1b\n\t\u009b😀")), 0, 60, -1)
		rows := make([]listRow[int], rapid.IntRange(1, 5).Draw(t, "rows"))
		for i := range rows {
			rows[i].id = fmt.Sprint(i)
			for range l.columns {
				rows[i].cells = append(rows[i].cells, cell{text: text.Draw(t, "text")})
			}
		}
		l.setRows(rows)
		width := rapid.IntRange(3, 200).Draw(t, "width")
		for _, line := range l.render(env, width, 3) {
			cols, height := lipgloss.Size(line)
			expect.Equal(t, "size", [2]int{cols, height}, [2]int{width, 1})
		}
	})
}
