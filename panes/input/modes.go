// Package input decodes the bytes from the user's terminal into Bubble Tea messages, and encodes keys, mouse events and
// pastes in the modes that a child has set. It does no I/O and reads no clock.
package input

// MouseTracking selects the mouse events that are reported to a child. Each level includes those before it.
type MouseTracking uint8

// The tracking levels, with the DEC mode that selects each.
const (
	MouseOff    MouseTracking = iota
	MousePress                // 9
	MouseClicks               // 1000
	MouseDrags                // 1002
	MouseMotion               // 1003
)

// MouseFormat is the encoding of mouse events for a child.
type MouseFormat uint8

// The formats, with the DEC mode that selects each.
const (
	MouseLegacy MouseFormat = iota
	MouseUTF8               // 1005
	MouseURXVT              // 1015
	MouseSGR                // 1006
)

// Modes has the input modes that a child has set. The emulator maintains it.
type Modes struct {
	AppCursor, AppKeypad, NewLine, BracketedPaste, FocusEvents bool
	// ColorSchemeReports is mode 2031, which requests a report when the terminal's colours change.
	ColorSchemeReports bool
	// VT220HomeEnd encodes Home and End as CSI 1 ~ and CSI 4 ~, for a TERM such as screen-256color.
	VT220HomeEnd bool
	// AlternateScroll (1007) turns the wheel into arrow keys on the alternate screen, while Mouse is off.
	AlternateScroll bool
	// EightBitMeta (1034) makes the Meta key set bit 7, unless MetaSendsEscape (1036) is on. Alt always sends ESC.
	EightBitMeta, MetaSendsEscape bool

	ModifyOtherKeys int // 0, 1 or 2
	KittyFlags      int // a set of the five ansi.Kitty flags
	Mouse           MouseTracking
	MouseFormat     MouseFormat
}
