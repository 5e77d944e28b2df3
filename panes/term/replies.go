package term

import (
	"bytes"
	"encoding/hex"
	"fmt"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"magmux/panes/grid"
)

// maxReplies bounds the queued replies. Later ones are dropped.
const maxReplies = 4096

// A reply is a queued response to a query. A color reply is formatted when it is taken, so that it can be deferred
// until the colors are known.
type reply struct {
	kind replyKind
	// text is the whole reply, or the part before a color.
	text, terminator string
	slot             ColorSlot
	override         grid.Color
}

type replyKind uint8

const (
	colorReply replyKind = iota + 1
	colorSchemeReply
)

func (t *Terminal) queueTextReply(text string) { t.queueReply(reply{text: text}) }

func (t *Terminal) queueReply(r reply) {
	if len(t.replies) < maxReplies {
		t.replies = append(t.replies, r)
	}
}

// TakeReplies returns the replies to the program's queries. To preserve their order, it stops at the first reply whose
// color is not known yet.
func (t *Terminal) TakeReplies() (replies []byte) {
	for ; len(t.replies) > 0 && t.colors.canReply(&t.replies[0]); t.replies = t.replies[1:] {
		r := &t.replies[0]
		replies = append(replies, r.text...)
		switch r.kind {
		case colorReply:
			color := ansi.XRGBColor{Color: t.colors.resolve(r.slot, r.override)}
			replies = append(replies, color.String()+r.terminator...)
		case colorSchemeReply:
			replies = append(replies, ansi.LightDarkReport(t.colors.IsDark)...)
		}
	}
	return replies
}

// reportAttributes reports a VT220 with color and a clipboard.
func (t *Terminal) reportAttributes(p parameters) {
	if p.get(0) == 0 {
		t.queueTextReply(ansi.PrimaryDeviceAttributes(62, 22, 52))
	}
}

// reportModel reports the lowest firmware version for which vim enables SGR mouse reports.
func (t *Terminal) reportModel(p parameters) {
	if p.get(0) == 0 {
		t.queueTextReply(ansi.SecondaryDeviceAttributes(1, 277, 0))
	}
}

func (t *Terminal) reportVersion(parameters) { t.queueTextReply("\x1bP>|" + t.version + "\x1b\\") }

const (
	operatingStatus = 5
	cursorPosition  = 6
	colorScheme     = 996
)

func (t *Terminal) reportStatus(p parameters) {
	switch x, y := t.getPosition(); p.get(0) {
	case operatingStatus:
		t.queueTextReply("\x1b[0n")
	case cursorPosition:
		t.queueTextReply(ansi.CursorPositionReport(y+1, x+1))
	}
}

func (t *Terminal) reportDECStatus(p parameters) {
	switch x, y := t.getPosition(); p.get(0) {
	case cursorPosition:
		t.queueTextReply(ansi.ExtendedCursorPositionReport(y+1, x+1, 1))
	case colorScheme:
		t.queueReply(reply{kind: colorSchemeReply})
	}
}

func (t *Terminal) reportANSIMode(p parameters) {
	mode := ansi.ANSIMode(p.get(0))
	flag := t.findANSIFlag(mode)
	t.reportMode(mode, flag != nil && *flag, flag != nil)
}

func (t *Terminal) reportDECMode(p parameters) {
	mode := ansi.DECMode(p.get(0))
	if mode == ansi.ModeUnicodeCore {
		t.queueTextReply(ansi.ReportMode(mode, ansi.ModePermanentlySet))
		return
	}
	on, isSupported := t.getDECMode(mode)
	t.reportMode(mode, on, isSupported)
}

func (t *Terminal) reportMode(mode ansi.Mode, on, isSupported bool) {
	setting := ansi.ModeNotRecognized
	if on {
		setting = ansi.ModeSet
	} else if isSupported {
		setting = ansi.ModeReset
	}
	t.queueTextReply(ansi.ReportMode(mode, setting))
}

func (t *Terminal) reportModifyOtherKeys(p parameters) {
	if p.get(0) == otherKeysResource {
		t.queueTextReply(fmt.Sprintf("\x1b[>4;%dm", t.modes.input.ModifyOtherKeys))
	}
}

func (t *Terminal) reportKittyFlags(parameters) {
	t.queueTextReply(fmt.Sprintf("\x1b[?%du", t.InputModes().KittyFlags))
}

// A pane has no pixels, so queries receive a common cell size.
const cellWidth, cellHeight = 8, 16

// ReportSize queues the notification of a resize to cols by rows, if the program has set mode 2048.
func (t *Terminal) ReportSize(cols, rows int) {
	if t.modes.reportsResize {
		t.queueTextReply(ansi.InBandResize(rows, cols, rows*cellHeight, cols*cellWidth))
	}
}

// handleWindowOperation never reports the title, because a program could use that to inject input.
func (t *Terminal) handleWindowOperation(p parameters) {
	const textPixels, cellPixels, textCells, screenCells, pushTitle, popTitle = 14, 16, 18, 19, 22, 23
	const iconOnly = 1
	switch op, titleCount := p.get(0), len(t.titleStack); {
	case op == textPixels:
		t.queueTextReply(ansi.WindowOp(4, t.rows*cellHeight, t.cols*cellWidth))
	case op == cellPixels:
		t.queueTextReply(ansi.WindowOp(6, cellHeight, cellWidth))
	case op == textCells || op == screenCells:
		t.queueTextReply(ansi.WindowOp(op-10, t.rows, t.cols))
	case p.get(1) == iconOnly:
	case op == pushTitle:
		t.titleStack = append(t.titleStack[max(0, titleCount+1-maxTitleStack):], t.title)
	case op == popTitle && titleCount > 0:
		t.setTitle(t.titleStack[titleCount-1])
		t.titleStack = t.titleStack[:titleCount-1]
	}
}

// runDCS handles DECRQSS and XTGETTCAP. Other strings, including sixel, are ignored.
func (t *Terminal) runDCS(body []byte) {
	if setting, ok := bytes.CutPrefix(body, []byte("$q")); ok {
		t.reportSetting(string(setting))
	} else if names, ok := bytes.CutPrefix(body, []byte("+q")); ok {
		for name := range strings.SplitSeq(string(names), ";") {
			t.reportCapability(name)
		}
	}
}

func (t *Terminal) reportSetting(name string) {
	var value string
	switch name {
	case "m":
		params := grid.AppendSGRParams(nil, &grid.Style{}, &t.style)
		value = strings.TrimSuffix("0;"+string(params), ";")
	case "r":
		value = fmt.Sprintf("%d;%d", t.margins.top+1, t.margins.bottom)
	case "s":
		value = fmt.Sprintf("%d;%d", t.margins.left+1, t.margins.right)
	case " q":
		value = fmt.Sprint(t.modes.cursorShape)
	default:
		t.queueTextReply("\x1bP0$r\x1b\\")
		return
	}
	t.queueTextReply("\x1bP1$r" + value + name + "\x1b\\")
}

// capabilities lists what a pane supports beyond its terminfo entry.
var capabilities = map[string]string{
	"Co": "256", "colors": "256", "RGB": "8/8/8",
	"Smulx": "\x1b[4:%p1%dm", "Ms": "\x1b]52;%p1%s;%p2%s\a",
}

// reportCapability never echoes an unknown name, which could inject arbitrary input.
func (t *Terminal) reportCapability(encoded string) {
	name, err := hex.DecodeString(encoded)
	if value, ok := capabilities[string(name)]; ok && err == nil {
		t.queueTextReply(fmt.Sprintf("\x1bP1+r%s=%X\x1b\\", encoded, value))
	} else {
		t.queueTextReply("\x1bP0+r\x1b\\")
	}
}
