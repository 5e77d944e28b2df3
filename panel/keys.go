package panel

import (
	"time"

	"magmux/sockapi"
)

// Resize sets the size that View draws, and that HandleKey and Scroll use.
func (p *Panel) Resize(width, height int) { p.width, p.height = width, height }

// HandleKey handles a key pressed in the panel, and reports whether it requests closing the session.
func (p *Panel) HandleKey(name string) (closeRequested bool) {
	p.closesAt = time.Time{}
	switch page := max(1, p.computeLayout().body-1); name {
	case "up":
		p.Scroll(1)
	case "down":
		p.Scroll(-1)
	case "pgup":
		p.Scroll(page)
	case "pgdown":
		p.Scroll(-page)
	case "home", "g":
		p.top = position{entry: 1}
		p.Scroll(0)
	case "end", "G":
		p.top = position{}
	case "0":
		p.setFilter(nil)
	case "1", "2", "3", "4", "5", "6", "7", "8", "9":
		if i, found := p.findRoute(sockapi.PaneID(name[0] - '0')); found {
			p.setFilter(p.routes[i])
		}
	case "[":
		p.cycleFilter(-1)
	case "]":
		p.cycleFilter(1)
	case "q":
		return p.isRunFinished
	}
	return false
}

// Scroll moves the view back by rows, or forward if rows is negative. Reaching the newest row resumes following.
func (p *Panel) Scroll(rows int) {
	t := p.makeTranscript(max(1, p.computeLayout().body))
	w := t.getViewport(p.top)
	if len(w.rows) == 0 {
		return
	}
	p.top = w.rows[0].position()
	if rows < 0 {
		rowsAfter := t.getRowsFrom(p.top, 1-rows)
		p.top = rowsAfter[len(rowsAfter)-1].position()
	} else if rowsBefore := t.getRowsBefore(p.top, rows); len(rowsBefore) > 0 {
		p.top = rowsBefore[0].position()
	}
	if t.getViewport(p.top).isFollowing {
		p.top = position{}
	}
}

// setFilter restricts the transcript to route r. A nil r shows all routes.
func (p *Panel) setFilter(r *route) {
	if p.isMultiRoute() && r != p.filter {
		p.filter, p.top = r, position{}
	}
}

func (p *Panel) cycleFilter(step int) {
	routeCount := len(p.routes)
	index := routeCount
	if p.filter != nil {
		index, _ = p.findRoute(p.filter.Pane)
	}
	index = (index + step + routeCount + 1) % (routeCount + 1)
	if index == routeCount {
		p.setFilter(nil)
	} else {
		p.setFilter(p.routes[index])
	}
}
