package dialog

import (
	"cmp"
	"slices"
	"strings"

	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/x/ansi"

	"magmux/model/layout"
	"magmux/statusbar"
)

func sumWidths(widths []int) int {
	total := listMargin - listGutter
	for _, width := range widths {
		if width > 0 {
			total += width + listGutter
		}
	}
	return total
}

// getPreferredWidth returns the width of the list given enough space.
func (l *list[T]) getPreferredWidth() int {
	width := sumWidths(l.preferredWidths)
	for _, row := range l.allRows {
		if row.id == "" {
			width = max(width, listMargin+lipgloss.Width(row.cells[0].text))
		}
	}
	return width
}

// computeWidths gives each column its minimum in the order of priority, and then distributes the rest of total.
func (l *list[T]) computeWidths(total int) []int {
	widths, order := make([]int, len(l.preferredWidths)), make([]int, len(l.preferredWidths))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return l.columns[b].priority - l.columns[a].priority })
	for position, i := range order {
		widths[i] = min(l.preferredWidths[i], l.columns[i].minWidth)
		if sumWidths(widths) > total {
			widths[i] = 0
			if position == 0 {
				widths[i] = max(1, total-listMargin)
			}
			break
		}
	}
	for hasGrown := true; hasGrown; {
		hasGrown = false
		for _, i := range order {
			if widths[i] > 0 && widths[i] < l.preferredWidths[i] && sumWidths(widths) < total {
				widths[i] += min(1+l.columns[i].widthWeight, l.preferredWidths[i]-widths[i], total-sumWidths(widths))
				hasGrown = true
			}
		}
	}
	return widths
}

// getViewport returns the index in visibleRows of the top row, and the number of rows, for at most maxHeight rows.
func (l *list[T]) getViewport(maxHeight int) (top, height int) {
	height = min(len(l.allRows), max(1, maxHeight))
	selectionRow := height / 2
	if l.clickedRow != nil {
		selectionRow = min(*l.clickedRow, height-1)
	}
	return max(0, min(l.selectedIndex-selectionRow, len(l.visibleRows)-height)), height
}

// markClickable records in view that the lines of render start at line firstLine of content.
func (l *list[T]) markClickable(view *View, content layout.Rect, firstLine, maxHeight int) {
	view.Rows = content
	view.Rows.Y += firstLine
	view.FirstIndex, view.Rows.H = l.getViewport(maxHeight)
}

// render returns the rows around the selection, padded with blank lines to the height of the unfiltered list.
func (l *list[T]) render(env *Environment, width, maxHeight int) (lines []string) {
	top, height := l.getViewport(maxHeight)
	widths := l.computeWidths(width)
	for i := top; i < top+height; i++ {
		var row listRow[T]
		if i < len(l.visibleRows) {
			row = l.visibleRows[i]
		}
		lines = append(lines, l.renderRow(env, row, widths, width, i == l.selectedIndex))
	}
	return lines
}

func (l *list[T]) renderRow(env *Environment, row listRow[T], widths []int, width int, isSelected bool) string {
	t, base, marker := env.Theme, env.newSurfaceStyle(), "  "
	if isSelected {
		base, marker = base.Background(t.Background).Bold(true), "▌ "
	}
	var cells []string
	for i, c := range row.cells {
		format, cellWidth := l.columns[i], widths[i]
		if row.id == "" {
			format, cellWidth = column{}, max(1, width-listMargin)
		}
		if cellWidth > 0 {
			text := lipgloss.PlaceHorizontal(cellWidth, format.alignment, format.truncate(c.text, cellWidth))
			cells = append(cells, base.Foreground(cmp.Or(c.color, t.Text)).Bold(c.isBold || isSelected).Render(text))
		}
	}
	line := base.Foreground(t.Accent).Render(marker) + strings.Join(cells, base.Render(strings.Repeat(" ", listGutter)))
	return line + base.Render(strings.Repeat(" ", max(0, width-lipgloss.Width(line))))
}

func (c column) truncate(text string, width int) string {
	if lipgloss.Width(text) <= width {
		return text
	}
	suffix := text
	for excess := lipgloss.Width(text) - min(c.suffixWidth, width-1); excess > 0 && suffix != ""; {
		cluster, clusterWidth := ansi.FirstGraphemeCluster(suffix, ansi.GraphemeWidth)
		suffix = suffix[len(cluster):]
		excess -= clusterWidth
	}
	return statusbar.Truncate(text, width-lipgloss.Width(suffix)) + suffix
}
