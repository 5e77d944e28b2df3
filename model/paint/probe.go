package paint

import (
	"bytes"

	tea "charm.land/bubbletea/v2"
	uv "github.com/charmbracelet/ultraviolet"
	"github.com/charmbracelet/x/ansi"

	"magmux/panes/grid"
)

// A glyphClass is a set of glyphs that a terminal draws at the same width.
type glyphClass uint8

const (
	classLines glyphClass = iota
	classBlocks
	classSymbols
	classLatin
	classAlphabets
	classPrivateUse
	classEmoji
	classVariationSelector
	classJoined
	classToned
	// classTonedText is an emoji that is narrow without its skin tone.
	classTonedText
	classFlags
	// The last two are terminal features, which are measured like glyphs.
	classDECLines
	classRepeated
	classCount
)

// samples holds one glyph of each class.
var samples = [classCount]string{
	classLines:             "─",
	classBlocks:            "▌",
	classSymbols:           "●",
	classLatin:             "·",
	classAlphabets:         "я",
	classPrivateUse:        "\ue000",
	classEmoji:             "😀",
	classVariationSelector: "⚠\ufe0f",
	classJoined:            "👩\u200d💻",
	classToned:             "👍🏽",
	classTonedText:         "☝🏽",
	classFlags:             "🇯🇵",
	classDECLines:          lineDrawingOn + "q" + lineDrawingOff,
	// Some terminals repeat the last ASCII character instead, which a wide sample detects.
	classRepeated: "😀\x1b[2b",
}

// modeSupport is the terminal's reply to a mode query. Zero means no reply.
type modeSupport uint8

const (
	supported modeSupport = iota + 1
	unsupported
)

// capabilities holds the results of the probe. The zero value suits a terminal that never replies.
type capabilities struct {
	widths                    [classCount]int
	supportsRepeat            bool
	synchronized, sideMargins modeSupport
}

type probe struct {
	sent      bool
	nextClass glyphClass
	results   capabilities
	repaint   bool
}

const (
	// probeRow is not row 0, where a cursor position report is indistinguishable from F3 with a modifier.
	probeRow = 1
	// probeColumns is the maximum width of a sample on any terminal.
	probeColumns = 12
)

// StartProbe returns the queries that measure the terminal, or nil if they were already returned or do not fit. Send
// them after a frame. They leave the screen unchanged. The last requests the device attributes, which every terminal
// reports, so its reply marks the end of the replies.
func (p *Painter) StartProbe() []byte {
	screen := p.screen()
	if p.probe.sent || screen.bottom <= probeRow || screen.right < probeColumns {
		return nil
	}
	frame := p.out
	defer func() { p.out = frame }()
	p.probe.sent, p.out = true, make([]byte, maxPrefixSize)
	p.usePen(p.table.Pen(&grid.Style{Attrs: grid.Hidden}))
	// Terminal.app prints the final byte of each DECRQM, so these too are sent in the row that is repainted.
	p.moveTo(0, probeRow)
	p.out = append(p.out, ansi.RequestModeSynchronizedOutput+ansi.RequestModeLeftRightMargin...)
	p.cursor.X = unknownPosition
	for _, sample := range samples {
		p.moveTo(0, probeRow)
		p.out, p.cursor.X = append(p.out, sample...), unknownPosition
		// A terminal that is not in UTF-8 mode interprets some of those bytes as moves to another row.
		p.writeCSI(probeRow+1, 'd')
		p.out = append(p.out, ansi.RequestCursorPositionReport...)
	}
	p.erase(0, probeRow, 0)
	p.displayed.Row(probeRow).Reset(0)
	p.paintSpan(probeRow, probeRow, 0, screen.right)
	return bytes.Join([][]byte{p.finishFrame(p.Cursor, true), []byte(ansi.RequestPrimaryDeviceAttributes)}, nil)
}

// HandleProbeReply records msg if it is a reply to the probe, and otherwise ignores it.
func (p *Painter) HandleProbeReply(msg tea.Msg) {
	q := &p.probe
	if !q.sent || q.nextClass == classCount {
		return
	}
	switch msg := msg.(type) {
	case uv.ModeReportEvent:
		support := supported
		if msg.Value.IsNotRecognized() || msg.Value.IsPermanentlyReset() {
			support = unsupported
		}
		switch msg.Mode {
		case ansi.ModeSynchronizedOutput:
			q.results.synchronized = support
		case ansi.ModeLeftRightMargin:
			q.results.sideMargins = support
		}
	case uv.CursorPositionEvent:
		if msg.Y != probeRow {
			return
		}
		q.results.widths[q.nextClass] = msg.X
		q.nextClass++
		if q.nextClass < classCount {
			return
		}
		p.capabilities = q.results
		p.capabilities.supportsRepeat = q.results.widths[classRepeated] == 3*2
		q.repaint = p.capabilities.hasGlyphWidthMismatch() || p.capabilities.widths[classEmoji] == 1
		if q.repaint {
			p.Invalidate()
		}
	}
}

// NeedsRepaint reports whether the probe found that the last frame was displayed incorrectly.
func (p *Painter) NeedsRepaint() bool { return p.probe.repaint }
