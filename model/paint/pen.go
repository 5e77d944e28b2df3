package paint

import "magmux/panes/grid"

// attrResets lists the SGR parameter that turns off each group of attributes.
var attrResets = [...]struct {
	attrs grid.Attrs
	code  string
}{
	{grid.Bold | grid.Dim, "22;"}, {grid.Italic, "23;"}, {grid.AnyUnderline, "24;"}, {grid.Blink, "25;"},
	{grid.Reverse, "27;"}, {grid.Hidden, "28;"}, {grid.Strike, "29;"}, {grid.Overline, "55;"},
}

func (p *Painter) usePen(pen grid.Pen) {
	if pen != p.pen {
		p.changePen(pen)
	}
}

func (p *Painter) changePen(pen grid.Pen) {
	from, to := p.style, degradeStyle(p.table.Style(pen), p.Profile)
	p.pen, p.style = pen, to
	if from.Link != to.Link {
		p.out = grid.AppendStyleChange(p.out, &grid.Style{Link: from.Link}, &grid.Style{Link: to.Link})
	}
	from.Link, to.Link = "", ""
	switch to {
	case from:
		return
	case grid.Style{}:
		if p.style.Link == "" {
			p.out = append(p.out, "\x1b[m"...)
		} else { // tmux ends a link at the short form
			p.out = append(p.out, "\x1b[0m"...)
		}
		return
	}
	p.out = append(p.out, "\x1b["...)
	start, ended := len(p.out), from.Attrs&^to.Attrs
	for i := 0; ended != 0 && i < len(attrResets); i++ {
		if e := &attrResets[i]; ended&e.attrs != 0 {
			p.out, from.Attrs = append(p.out, e.code...), from.Attrs&^e.attrs
		}
	}
	if from == to {
		p.out = p.out[:len(p.out)-1]
	}
	p.out = grid.AppendSGRParams(p.out, &from, &to)
	// A full reset can be shorter only if an attribute or a color was turned off.
	if end := len(p.out); ended != 0 || to.Fg == 0 && from.Fg != 0 || to.Bg == 0 && from.Bg != 0 {
		p.out = grid.AppendSGRParams(append(p.out, "0;"...), &grid.Style{}, &to)
		if fromReset := p.out[end:]; len(fromReset) < end-start {
			end = start + copy(p.out[start:], fromReset)
		}
		p.out = p.out[:end]
	}
	p.out = append(p.out, 'm')
}

// prepareErase resets a style that would be visible in the blanks that an erase or a scroll creates.
func (p *Painter) prepareErase() {
	if p.style.Bg != 0 || p.style.Attrs&^(grid.Bold|grid.Dim|grid.Italic) != 0 || p.style.Link != "" {
		p.usePen(0)
	}
}
