package dialog

import (
	"cmp"
	"image/color"
	"slices"

	"charm.land/lipgloss/v2"

	"magmux/sockapi/sanitize"
	"magmux/statusbar"
)

// A list is rows in aligned columns, of which one is selected.
type list[T any] struct {
	columns []column
	// allRows determines the size, so that the list does not move while a filter reduces it to visibleRows.
	allRows, visibleRows []listRow[T]
	// preferredWidths has the width of each column given enough space.
	preferredWidths []int
	// selectedIndex is an index in visibleRows, or -1.
	selectedIndex int
	// clickedRow, if not nil, is the row of the box that the selection was clicked in.
	// The selection stays in that row, so that the list does not scroll under the pointer.
	clickedRow *int
}

// A column shrinks from maxWidth to minWidth and is then hidden, in the order of priority. An empty one is hidden.
type column struct {
	minWidth, maxWidth, priority int
	// widthWeight is how many more shares of the spare width it takes than the other columns.
	widthWeight int
	// suffixWidth is how much of the end of a truncated cell is kept.
	suffixWidth int
	alignment   lipgloss.Position
}

// A listRow has a cell for each column. A row without an id is a heading: it has one cell, and cannot be selected.
type listRow[T any] struct {
	id    string
	value T
	cells []cell
}

// A cell may have untrusted text. A nil color is that of plain text.
type cell struct {
	text   string
	color  color.Color
	isBold bool
}

const (
	listGutter = 2
	// listMargin is the width of the selection's marker.
	listMargin = 2
)

// setRows shows all of rows. The selection stays on its id, or else moves to the first row.
func (l *list[T]) setRows(rows []listRow[T]) {
	l.allRows, l.preferredWidths = rows, make([]int, len(l.columns))
	for _, row := range rows {
		for i := range row.cells {
			c := &row.cells[i]
			c.text = sanitize.SanitizeLine(c.text)
			if limit := l.columns[i].maxWidth; row.id != "" {
				width := min(limit, lipgloss.Width(statusbar.Truncate(c.text, limit)))
				l.preferredWidths[i] = max(l.preferredWidths[i], width)
			}
		}
	}
	l.setVisibleRows(rows)
}

// filter shows the headings, and the rows for which isMatch is true.
func (l *list[T]) filter(isMatch func(T) bool) {
	isHidden := func(row listRow[T]) bool { return row.id != "" && !isMatch(row.value) }
	l.setVisibleRows(slices.DeleteFunc(slices.Clone(l.allRows), isHidden))
}

func (l *list[T]) setVisibleRows(rows []listRow[T]) {
	previous, _ := l.getSelected()
	l.visibleRows = rows
	l.selectFirst(func(row listRow[T]) bool { return row.id == previous.id })
}

// selectFirst selects the first row for which isMatch is true, or else the first row.
func (l *list[T]) selectFirst(isMatch func(listRow[T]) bool) {
	l.selectedIndex = slices.IndexFunc(l.visibleRows, func(row listRow[T]) bool { return row.id != "" && isMatch(row) })
	if l.selectedIndex < 0 {
		l.selectedIndex = slices.IndexFunc(l.visibleRows, func(row listRow[T]) bool { return row.id != "" })
	}
}

func (l *list[T]) getSelected() (row listRow[T], found bool) {
	if l.selectedIndex < 0 || l.selectedIndex >= len(l.visibleRows) {
		return row, false
	}
	return l.visibleRows[l.selectedIndex], true
}

// moveSelection moves by rowCount selectable rows, and stops at either end.
func (l *list[T]) moveSelection(rowCount int) {
	direction := cmp.Compare(rowCount, 0)
	l.clickedRow = nil
	for i := l.selectedIndex + direction; rowCount != 0 && i >= 0 && i < len(l.visibleRows); i += direction {
		if l.visibleRows[i].id != "" {
			l.selectedIndex = i
			rowCount -= direction
		}
	}
}

// handleNavigationKey reports whether name is a key that moves the selection and types no text.
func (l *list[T]) handleNavigationKey(env *Environment, name string) bool {
	page := max(1, env.getMaxBoxSize().H/2)
	rowCount, isNavigation := map[string]int{
		"down": 1, "ctrl+n": 1, "tab": 1, "up": -1, "ctrl+p": -1, "shift+tab": -1, "pgdown": page, "pgup": -page,
	}[name]
	l.moveSelection(rowCount)
	return isNavigation
}

// handleViKey is handleNavigationKey for a list without a text input, in which j and k move too.
func (l *list[T]) handleViKey(env *Environment, name string) bool {
	return l.handleNavigationKey(env, cmp.Or(map[string]string{"j": "down", "k": "up"}[name], name))
}

// handleClick selects the clicked row if it is selectable, and reports whether it already was selected.
func (l *list[T]) handleClick(click RowClicked) (isSelectable, wasSelected bool) {
	if click.Index >= len(l.visibleRows) || l.visibleRows[click.Index].id == "" {
		return false, false
	}
	wasSelected = click.Index == l.selectedIndex
	l.selectedIndex, l.clickedRow = click.Index, new(click.Row)
	return true, wasSelected
}
