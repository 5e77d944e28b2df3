package panel

// Below narrowWidth the route table collapses to one row and the transcript omits its clock column. Below tinyWidth the
// margins and the transcript's verb column are omitted too.
const (
	narrowWidth = 56
	tinyWidth   = 36
)

// A layout is the height of each part, from top to bottom.
type layout struct {
	title, titleRule, link, driver, counters, goal int
	// table is the step table or the route table.
	tableRule, table            int
	scrollRule, body            int
	bannerRule, banner, summary int
	// isTableCollapsed puts all routes on one row.
	isTableCollapsed bool
}

func (p *Panel) isMultiRoute() bool { return len(p.routes) > 1 }

func (p *Panel) getMargin() int {
	if p.width < tinyWidth {
		return 0
	}
	return 1
}

func (p *Panel) getInnerWidth() int { return p.width - 2*p.getMargin() }

// computeLayout allocates rows to the parts in order of priority.
func (p *Panel) computeLayout() (l layout) {
	remaining := p.height
	allocate := func(part *int, limit int) {
		rows := max(0, min(limit-*part, remaining))
		*part += rows
		remaining -= rows
	}
	const minBodyHeight, minTableHeight, maxNoteHeight = 3, 3, 2
	goal := len(p.wrapNote(p.run.Goal, goalIndent, maxNoteHeight))
	summary := 0
	table := len(p.routes)
	if len(p.routes) == 1 {
		table = len(p.routes[0].steps)
	}
	if p.isRunFinished {
		allocate(&l.banner, 1)
		summary = len(p.wrapNote(p.run.Summary, summaryIndent, maxNoteHeight))
	}
	allocate(&l.link, 1)
	allocate(&l.body, 1)
	allocate(&l.counters, 1)
	allocate(&l.scrollRule, 1)
	allocate(&l.table, min(1, table))
	allocate(&l.body, minBodyHeight)
	allocate(&l.summary, min(1, summary))
	if p.isMultiRoute() {
		// The table may use half of the rows that it shares with the transcript.
		available := (remaining + l.table + l.body) / 2
		l.isTableCollapsed = p.width < narrowWidth || min(available, remaining+1) < min(table, minTableHeight+1)
		if !l.isTableCollapsed {
			allocate(&l.table, min(table, available))
		}
	} else {
		allocate(&l.table, min(table, minTableHeight, remaining/2))
		allocate(&l.driver, min(1, len(p.routes)+len(p.formatDriverName())))
	}
	allocate(&l.body, 2*minBodyHeight)
	allocate(&l.goal, min(1, goal))
	allocate(&l.tableRule, min(1, l.table))
	if !p.isMultiRoute() {
		allocate(&l.title, 1)
	}
	allocate(&l.titleRule, 1)
	allocate(&l.bannerRule, l.banner)
	allocate(&l.summary, summary)
	allocate(&l.goal, goal)
	if !p.isMultiRoute() {
		allocate(&l.table, min(table, (remaining+l.table+l.body)/3))
	}
	l.body += max(0, remaining)
	return l
}

// wrapNote wraps the start of a goal or a summary into at most maxRows rows. The transcript has the full text.
func (p *Panel) wrapNote(text string, indent, maxRows int) (rows []string) {
	text = cleanLine(text)
	if text == "" || maxRows == 0 {
		return nil
	}
	width := max(1, p.getInnerWidth()-indent)
	for offset, row := range wrapText(text, width, 0) {
		if len(rows) == maxRows-1 {
			return append(rows, truncate(text[offset:], width))
		}
		rows = append(rows, row)
	}
	return rows
}
