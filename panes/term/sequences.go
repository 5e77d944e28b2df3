package term

import "github.com/charmbracelet/x/ansi"

// runControl executes a C0 control. x/vt cannot register handlers for these.
func (t *Terminal) runControl(b byte) {
	switch b {
	case ansi.CR:
		t.recordReturn()
	case ansi.LF, ansi.VT, ansi.FF:
		t.lineFeed()
		if t.modes.input.NewLine {
			t.recordReturn()
		}
	case ansi.BS:
		t.recordMoveLeft(1)
	case ansi.HT:
		t.recordTab()
	case ansi.NUL, ansi.FS, ansi.GS, ansi.RS, ansi.US:
		t.recordSeparator(b)
	case ansi.BEL:
		t.emitCoalesced(Event{Kind: BellEvent})
	case ansi.SO:
		t.charsets.active = 1
	case ansi.SI:
		t.charsets.active = 0
	}
}

// newCSIHandlers returns the handler of every supported CSI.
func newCSIHandlers() map[string]func(*Terminal, parameters) {
	return map[string]func(*Terminal, parameters){
		"A": func(t *Terminal, p parameters) { t.moveDown(-p.getCount()) },
		"B": func(t *Terminal, p parameters) { t.moveDown(p.getCount()) },
		"C": func(t *Terminal, p parameters) { t.moveRight(p.getCount()) },
		"D": func(t *Terminal, p parameters) { t.recordMoveLeft(p.getCount()) },
		"E": func(t *Terminal, p parameters) {
			t.moveDown(p.getCount())
			t.carriageReturn()
		},
		"F": func(t *Terminal, p parameters) {
			t.moveDown(-p.getCount())
			t.carriageReturn()
		},
		"G": (*Terminal).setColumn,
		"`": (*Terminal).setColumn,
		"H": (*Terminal).setPosition,
		"f": (*Terminal).setPosition,
		"a": func(t *Terminal, p parameters) {
			x, y := t.getPosition()
			t.moveTo(x+p.getCount(), y)
		},
		"d": func(t *Terminal, p parameters) {
			x, _ := t.getPosition()
			t.moveTo(x, p.getCount()-1)
		},
		"e": func(t *Terminal, p parameters) {
			x, y := t.getPosition()
			t.moveTo(x, y+p.getCount())
		},
		"I": func(t *Terminal, p parameters) { t.tabForward(p.getCount()) },
		"Z": func(t *Terminal, p parameters) { t.tabBack(p.getCount()) },
		"g": (*Terminal).clearTabs,
		"u": func(t *Terminal, _ parameters) { t.restoreCursor() },

		"J":  func(t *Terminal, p parameters) { t.eraseDisplay(p.get(0), t.erase) },
		"K":  func(t *Terminal, p parameters) { t.eraseLine(p.get(0), t.erase) },
		"?J": func(t *Terminal, p parameters) { t.eraseDisplay(p.get(0), t.eraseUnprotected) },
		"?K": func(t *Terminal, p parameters) { t.eraseLine(p.get(0), t.eraseUnprotected) },
		"X": func(t *Terminal, p parameters) {
			t.stopRecording()
			t.erase(t.y, t.x, min(t.x+p.getCount(), t.cols))
		},
		"@": func(t *Terminal, p parameters) { t.shiftCharacters(p.getCount()) },
		"P": func(t *Terminal, p parameters) { t.shiftCharacters(-p.getCount()) },
		"L": func(t *Terminal, p parameters) { t.shiftLines(-p.getCount()) },
		"M": func(t *Terminal, p parameters) { t.shiftLines(p.getCount()) },
		"S": func(t *Terminal, p parameters) {
			t.stopRecording()
			t.scrollUp(p.getCount())
		},
		"T": (*Terminal).scrollDown,
		"^": func(t *Terminal, p parameters) {
			t.stopRecording()
			t.scroll(t.margins.top, -p.getCount())
		},
		" @": func(t *Terminal, p parameters) { t.shiftColumns(t.margins.left, -p.getCount()) },
		" A": func(t *Terminal, p parameters) { t.shiftColumns(t.margins.left, p.getCount()) },
		"'}": func(t *Terminal, p parameters) { t.shiftColumns(t.x, p.getCount()) },
		"'~": func(t *Terminal, p parameters) { t.shiftColumns(t.x, -p.getCount()) },
		"b":  func(t *Terminal, p parameters) { t.repeatCharacter(p.getCount()) },
		"r":  (*Terminal).setVerticalMargins,
		"s":  (*Terminal).setSideMarginsOrSaveCursor,

		"m":   (*Terminal).setStyle,
		"\"q": (*Terminal).setProtection,
		" q":  (*Terminal).setCursorShape,
		"h":   func(t *Terminal, p parameters) { t.setANSIModes(p, true) },
		"l":   func(t *Terminal, p parameters) { t.setANSIModes(p, false) },
		"?h":  func(t *Terminal, p parameters) { t.setDECModes(p, true) },
		"?l":  func(t *Terminal, p parameters) { t.setDECModes(p, false) },
		"!p":  func(t *Terminal, _ parameters) { t.softReset() },

		">m": (*Terminal).setModifyOtherKeys,
		">n": func(t *Terminal, p parameters) { t.setModifyOtherKeys(p[:min(len(p), 1)]) },
		">u": (*Terminal).pushKittyFlags,
		"<u": (*Terminal).popKittyFlags,
		"=u": (*Terminal).setKittyFlags,

		"c":   (*Terminal).reportAttributes,
		">c":  (*Terminal).reportModel,
		">q":  (*Terminal).reportVersion,
		"n":   (*Terminal).reportStatus,
		"?n":  (*Terminal).reportDECStatus,
		"$p":  (*Terminal).reportANSIMode,
		"?$p": (*Terminal).reportDECMode,
		"?m":  (*Terminal).reportModifyOtherKeys,
		"?u":  (*Terminal).reportKittyFlags,
		"t":   (*Terminal).handleWindowOperation,
		"i":   (*Terminal).copyMedia,
	}
}

// newEscapeHandlers returns the handlers of the escape sequences that are neither a CSI nor a string.
func newEscapeHandlers() map[string]func(*Terminal) {
	handlers := map[string]func(*Terminal){
		"7": (*Terminal).saveCursor,
		"8": (*Terminal).restoreCursor,
		"D": (*Terminal).lineFeed,
		"E": func(t *Terminal) {
			t.lineFeed()
			t.carriageReturn()
		},
		"M":  (*Terminal).reverseIndex,
		"H":  func(t *Terminal) { t.tabs[t.x] = true },
		"c":  (*Terminal).reset,
		"l":  (*Terminal).lockMemory,
		"m":  func(t *Terminal) { t.margins.top = 0 },
		"#8": (*Terminal).fillAlignmentPattern,
		"=":  func(t *Terminal) { t.modes.input.AppKeypad = true },
		">":  func(t *Terminal) { t.modes.input.AppKeypad = false },
		"n":  func(t *Terminal) { t.charsets.active = 2 },
		"o":  func(t *Terminal) { t.charsets.active = 3 },
		"N":  func(t *Terminal) { t.charsets.singleShift = 2 },
		"O":  func(t *Terminal) { t.charsets.singleShift = 3 },
	}
	for slot, designator := range "()*+" {
		for final, set := range map[string]charset{"B": asciiCharset, "0": lineDrawingCharset, "A": britishCharset} {
			handlers[string(designator)+final] = func(t *Terminal) { t.charsets.slots[slot] = set }
		}
	}
	return handlers
}
