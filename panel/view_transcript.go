package panel

import (
	"cmp"
	"image/color"

	"github.com/charmbracelet/x/ansi"

	"magmux/sockapi"
)

// markerWidth is the width of an arrow and the space after it.
const markerWidth = 2

// columnWidths has the widths of the transcript's columns, each including one space. Zero omits a column.
type columnWidths struct{ clock, pane, tag, duration int }

func (c columnWidths) getTotal() int { return c.clock + c.pane + c.tag + c.duration }

func (p *Panel) computeColumnWidths() columnWidths {
	c := columnWidths{pane: p.getPaneColumnWidth() + 1}
	switch {
	case p.width >= narrowWidth:
		c.clock, c.tag = len("00:00 "), len("send_and_wait  ")
		if p.filter != nil {
			c.duration = durationWidth + 1
		}
	case p.width >= tinyWidth && p.filter == nil:
		c.tag = len("AWAITING ")
	}
	return c
}

// getTag returns the entry's label, verb, outcome or event.
func (e *entry) getTag() string {
	h := e.header()
	switch h.direction {
	case sockapi.DirOut:
		return cmp.Or(h.label, h.verb)
	case sockapi.DirIn:
		return formatOutcome(h.outcome)
	}
	return string(h.event)
}

// getInlineTag returns the tag that precedes the text when there is no tag column. An ordinary instruction or reply has
// none.
func (t transcript) getInlineTag(e *entry) string {
	isOrdinary := e.step > 0 || e.header().outcome == sockapi.TurnFinished
	if t.columns.tag > 0 || isOrdinary && e.body != "" {
		return ""
	}
	return truncate(e.getTag(), t.width/2) + " "
}

func (v view) renderTranscriptRow(t transcript, r row) string {
	c := t.columns
	switch {
	case r.offset == ackOffset:
		return v.renderAckRow(c, r)
	case r.offset > 0:
		return makeSpaces(c.clock+c.pane+markerWidth+c.tag) + colorize(v.getTextColor(r.entry), r.text)
	}
	var line string
	if c.clock > 0 {
		line += colorize(v.Muted, formatOffset(r.at.Sub(v.firstEntryAt))) + " "
	}
	if c.pane > 0 {
		line += v.renderPaneNumber(r.paneID(), c.pane-1) + " "
	}
	marker, markerColor := v.getMarker(r.entry)
	tag := t.getInlineTag(r.entry)
	if c.tag > 0 {
		tag = padRight(r.getTag(), c.tag-1) + " "
	}
	line += colorize(markerColor, marker+" "+tag)

	duration, available := "", v.innerWidth-ansi.StringWidth(line)
	if r.header().direction == sockapi.DirIn && r.duration > 0 && c.clock > 0 {
		duration = formatDuration(r.duration)
		available -= len(duration) + 1
	}
	line += colorize(v.getTextColor(r.entry), truncate(r.text, available))
	return justify(line, colorize(v.Muted, duration), v.innerWidth)
}

func (v view) renderAckRow(c columnWidths, r row) string {
	markerColor, code := v.Muted, r.header().ack
	if r.header().isRefused() {
		markerColor = v.Failure
	}
	indent := max(markerWidth, c.clock+c.pane)
	ack := colorize(markerColor, "⇦ "+code+makeSpaces(max(1, c.tag-len(code))))
	return makeSpaces(indent) + ack + colorize(v.Muted, r.text)
}

func (v view) getMarker(e *entry) (string, color.Color) {
	switch h := e.header(); h.direction {
	case sockapi.DirOut:
		return "▶", v.Accent
	case sockapi.DirIn:
		return "◀", v.getOutcomeIndicator(h.outcome).color
	}
	return "•", v.Muted
}

// getTextColor distinguishes requests from responses on rows that have no arrow.
func (v view) getTextColor(e *entry) color.Color {
	switch dir := e.header().direction; {
	case dir == sockapi.DirNote:
		return v.Muted
	case dir == sockapi.DirOut && !v.isMultiRoute():
		return v.Accent
	}
	return v.Text
}
