package paint

import "github.com/charmbracelet/x/ansi"

const (
	// baseKittyFlags distinguishes keys that legacy encodings conflate, regardless of the pane's flags.
	baseKittyFlags = ansi.KittyDisambiguateEscapeCodes | ansi.KittyReportAlternateKeys

	pushTitle, popTitle = "\x1b[22;2t", "\x1b[23;2t"
)

// GetSetupSequence returns the output that prepares a terminal for painting. It disables autowrap, so that a glyph that
// is wider than expected cannot scroll the screen.
func GetSetupSequence() string {
	return pushTitle + ansi.SetModeAltScreenSaveCursor + ansi.ResetStyle + ansi.HideCursor + ansi.ResetModeAutoWrap +
		ansi.SetModeBracketedPaste + ansi.SetModeMouseButtonEvent + ansi.SetModeMouseExtSgr +
		ansi.SetModifyOtherKeys2 + ansi.PushKittyKeyboard(baseKittyFlags)
}

// EnableReports enables reports of focus and color scheme changes. It is separate from GetSetupSequence because some
// terminals reply immediately, which must not happen when a recording is played.
const EnableReports = ansi.SetModeFocusEvent + ansi.SetModeLightDark

// GetRestoreSequence returns the output that reverts GetSetupSequence, EnableReports and Paint, even if truncated. It
// needs no Painter, so it works after a panic in one.
func GetRestoreSequence() string {
	return string(rune(ansi.CAN)) + ansi.ResetModeSynchronizedOutput + ansi.ResetHyperlink() + ansi.ResetStyle +
		lineDrawingOff + ansi.ResetModeLeftRightMargin + resetRows +
		ansi.PopKittyKeyboard(1) + ansi.ResetModifyOtherKeys + ansi.KeypadNumericMode +
		ansi.ResetModeMouseAnyEvent + ansi.ResetModeMouseButtonEvent + ansi.ResetModeMouseExtSgr +
		ansi.ResetModeFocusEvent + ansi.ResetModeLightDark + ansi.ResetModeBracketedPaste + ansi.SetModeAutoWrap +
		ansi.SetCursorStyle(0) + ansi.ResetModeAltScreenSaveCursor + ansi.ShowCursor + popTitle
}

func (p *Painter) paintModes() {
	target, current := &p.Modes, &p.modes
	p.setMode(
		&current.MouseMotion, target.MouseMotion, ansi.SetModeMouseAnyEvent,
		ansi.ResetModeMouseAnyEvent+ansi.SetModeMouseButtonEvent,
	)
	p.setMode(&current.AppKeypad, target.AppKeypad, ansi.KeypadApplicationMode, ansi.KeypadNumericMode)
	if current.KittyFlags|baseKittyFlags != target.KittyFlags|baseKittyFlags {
		const replace = 1
		p.out = append(p.out, ansi.KittyKeyboard(target.KittyFlags|baseKittyFlags, replace)...)
	}
	switch {
	case current.Title == target.Title:
	case target.Title == "":
		p.out = append(p.out, popTitle+pushTitle...)
	default:
		p.out = append(p.out, ansi.SetWindowTitle(target.Title)...)
	}
	*current = *target
}
