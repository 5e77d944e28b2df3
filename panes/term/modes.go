package term

import (
	"github.com/charmbracelet/x/ansi"

	"magmux/panes/grid"
	"magmux/panes/input"
)

type modes struct {
	input                         input.Modes
	autowrap, insert, sideMargins bool
	cursorVisible, cursorBlinks   bool
	synchronized, reverseVideo    bool
	cursorShape                   int

	reverseWrap, extendedReverseWrap bool
	allowsColumnMode, columnMode     bool
	reportsResize                    bool
}

const (
	modeColumns             ansi.DECMode = 3
	modeReverseVideo        ansi.DECMode = 5
	modeCursorBlinks        ansi.DECMode = 12
	modeAllowColumns        ansi.DECMode = 40
	modeReverseWrap         ansi.DECMode = 45
	modeLegacyAltScreen     ansi.DECMode = 47
	modeAlternateScroll     ansi.DECMode = 1007
	modeEightBitMeta        ansi.DECMode = 1034
	modeMetaSendsEscape     ansi.DECMode = 1036
	modeExtendedReverseWrap ansi.DECMode = 1045
)

var (
	mouseTrackings = map[ansi.DECMode]input.MouseTracking{
		ansi.ModeMouseX10: input.MousePress, ansi.ModeMouseNormal: input.MouseClicks,
		ansi.ModeMouseButtonEvent: input.MouseDrags, ansi.ModeMouseAnyEvent: input.MouseMotion,
	}
	mouseFormats = map[ansi.DECMode]input.MouseFormat{
		ansi.ModeMouseExtUtf8:  input.MouseUTF8,
		ansi.ModeMouseExtUrxvt: input.MouseURXVT,
		ansi.ModeMouseExtSgr:   input.MouseSGR,
	}
)

// findANSIFlag returns the field that stores an ANSI mode, or nil for an unknown mode.
func (t *Terminal) findANSIFlag(mode ansi.ANSIMode) *bool {
	switch mode {
	case ansi.ModeInsertReplace:
		return &t.modes.insert
	case ansi.ModeLineFeedNewLine:
		return &t.modes.input.NewLine
	}
	return nil
}

// findDECFlag returns the field that stores a DEC mode, or nil if the mode is not a simple boolean.
func (t *Terminal) findDECFlag(mode ansi.DECMode) *bool {
	switch mode {
	case ansi.ModeCursorKeys:
		return &t.modes.input.AppCursor
	case modeReverseVideo:
		return &t.modes.reverseVideo
	case ansi.ModeOrigin:
		return &t.originMode
	case ansi.ModeAutoWrap:
		return &t.modes.autowrap
	case modeCursorBlinks:
		return &t.modes.cursorBlinks
	case ansi.ModeTextCursorEnable:
		return &t.modes.cursorVisible
	case ansi.ModeNumericKeypad:
		return &t.modes.input.AppKeypad
	case ansi.ModeLeftRightMargin:
		return &t.modes.sideMargins
	case ansi.ModeFocusEvent:
		return &t.modes.input.FocusEvents
	case ansi.ModeLightDark:
		return &t.modes.input.ColorSchemeReports
	case ansi.ModeBracketedPaste:
		return &t.modes.input.BracketedPaste
	case ansi.ModeSynchronizedOutput:
		return &t.modes.synchronized
	case modeAllowColumns:
		return &t.modes.allowsColumnMode
	case modeReverseWrap:
		return &t.modes.reverseWrap
	case modeExtendedReverseWrap:
		return &t.modes.extendedReverseWrap
	case modeAlternateScroll:
		return &t.modes.input.AlternateScroll
	case modeEightBitMeta:
		return &t.modes.input.EightBitMeta
	case modeMetaSendsEscape:
		return &t.modes.input.MetaSendsEscape
	case ansi.ModeInBandResize:
		return &t.modes.reportsResize
	}
	return nil
}

func (t *Terminal) setANSIModes(p parameters, on bool) {
	for i := range p {
		if flag := t.findANSIFlag(ansi.ANSIMode(p.get(i))); flag != nil {
			*flag = on
		}
	}
}

func (t *Terminal) setDECModes(p parameters, on bool) {
	for i := range p {
		t.setDECMode(ansi.DECMode(p.get(i)), on)
	}
}

func (t *Terminal) setDECMode(mode ansi.DECMode, on bool) {
	if mode == ansi.ModeBracketedPaste && on && !t.modes.input.BracketedPaste {
		t.pasteEnableCount++
		t.images.incoming = imageTransfer{} // this is a prompt, so the program that was sending the image has exited
	}
	if flag := t.findDECFlag(mode); flag != nil {
		*flag = on
	}
	switch mode {
	case ansi.ModeSynchronizedOutput:
		if on {
			t.beginSyncUpdate()
		} else {
			t.EndSyncUpdate()
		}
	case ansi.ModeBracketedPaste:
		if !on {
			t.handleLineEditorExit()
		}
	case modeColumns:
		t.setColumnMode(on)
	case ansi.ModeInBandResize:
		t.ReportSize(t.cols, t.rows)
	case modeReverseVideo:
		t.damage.markAll()
	case ansi.ModeOrigin:
		t.moveTo(0, 0)
	case ansi.ModeLeftRightMargin:
		if !on {
			t.margins.left, t.margins.right = 0, t.cols
		}
	case modeLegacyAltScreen:
		t.selectAlternateScreen(on)
	case ansi.ModeAltScreen:
		if !on && t.IsAlternateScreen() {
			t.eraseRows(0, t.rows)
		}
		t.selectAlternateScreen(on)
	case ansi.ModeSaveCursor:
		if on {
			t.saveCursor()
		} else {
			t.restoreCursor()
		}
	case ansi.ModeAltScreenSaveCursor:
		if on {
			t.saveCursor()
			t.selectAlternateScreen(true)
			t.eraseRows(0, t.rows)
		} else {
			t.selectAlternateScreen(false)
			t.restoreCursor()
		}
	default:
		t.setMouseMode(mode, on)
	}
}

// setColumnMode handles DECCOLM, if mode 40 allows it. The width does not change, because the layout sets it.
func (t *Terminal) setColumnMode(on bool) {
	if !t.modes.allowsColumnMode {
		return
	}
	t.modes.columnMode, t.modes.sideMargins = on, false
	t.resetMargins()
	t.moveTo(0, 0)
	t.eraseDisplay(eraseAll, t.erase)
}

// PasteEnableCount returns the number of times that bracketed paste was enabled, as line editors do at each prompt.
func (t *Terminal) PasteEnableCount() int { return t.pasteEnableCount }

func (t *Terminal) setMouseMode(mode ansi.DECMode, on bool) {
	in := &t.modes.input
	if tracking, ok := mouseTrackings[mode]; ok {
		in.Mouse = input.MouseOff
		if on {
			in.Mouse = tracking
		}
	} else if format, ok := mouseFormats[mode]; ok && on {
		in.MouseFormat = format
	} else if ok && in.MouseFormat == format {
		in.MouseFormat = input.MouseLegacy
	}
}

// getDECMode reports whether a DEC mode is set, and whether it is supported.
func (t *Terminal) getDECMode(mode ansi.DECMode) (on, isSupported bool) {
	if flag := t.findDECFlag(mode); flag != nil {
		return *flag, true
	}
	if tracking, ok := mouseTrackings[mode]; ok {
		return t.modes.input.Mouse == tracking, true
	}
	if format, ok := mouseFormats[mode]; ok {
		return t.modes.input.MouseFormat == format, true
	}
	if mode == modeColumns {
		return t.modes.columnMode, true
	}
	isAlternate := mode == modeLegacyAltScreen || mode == ansi.ModeAltScreen || mode == ansi.ModeAltScreenSaveCursor
	return isAlternate && t.IsAlternateScreen(), isAlternate
}

func (t *Terminal) selectAlternateScreen(on bool) {
	if on || t.IsAlternateScreen() {
		t.discardRecording()
	}
	t.isShellOnAlternate, t.hasAlternateScrolled = false, false
	t.screen = &t.primary
	if on {
		t.screen = &t.alternate
		if cols, _ := t.alternate.Size(); cols == 0 {
			t.chargeRows(t.rows)
			t.alternate.Grid = grid.New(t.cols, t.rows)
		}
	}
	t.damage.markAll()
}

// lastCursorShape is the steady bar.
const lastCursorShape = 6

// setCursorShape handles DECSCUSR.
func (t *Terminal) setCursorShape(p parameters) {
	if p.get(0) <= lastCursorShape {
		t.modes.cursorShape, t.modes.cursorBlinks = p.get(0), false
	}
}

const (
	otherKeysResource  = 4
	maxModifyOtherKeys = 2
	allKittyFlags      = 31
	maxKittyStack      = 16
)

func (t *Terminal) setModifyOtherKeys(p parameters) {
	if len(p) == 0 || p.get(0) == otherKeysResource {
		t.modes.input.ModifyOtherKeys = min(p.get(1), maxModifyOtherKeys)
	}
}

func (t *Terminal) pushKittyFlags(p parameters) {
	stack := append(t.screen.kittyStack, p.get(0)&allKittyFlags)
	t.screen.kittyStack = stack[max(0, len(stack)-maxKittyStack):]
}

func (t *Terminal) popKittyFlags(p parameters) {
	t.screen.kittyStack = t.screen.kittyStack[:max(0, len(t.screen.kittyStack)-p.getCount())]
}

func (t *Terminal) setKittyFlags(p parameters) {
	const replace, add, remove = 1, 2, 3
	if len(t.screen.kittyStack) == 0 {
		t.screen.kittyStack = []int{0}
	}
	top := &t.screen.kittyStack[len(t.screen.kittyStack)-1]
	switch flags := p.get(0) & allKittyFlags; p.getOrDefault(1, replace) {
	case replace:
		*top = flags
	case add:
		*top |= flags
	case remove:
		*top &^= flags
	}
}
