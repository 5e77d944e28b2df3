package input

import (
	"fmt"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"
)

// The older formats encode each number as a character with this offset, which limits the coordinates they can encode.
const (
	mouseOffset    = 32
	lastLegacyCell = 0xff - mouseOffset - 1
	lastUTF8Cell   = 0x7ff - mouseOffset - 1
)

// AppendMouse appends event at the zero-based pane coordinates x, y. It appends nothing if the child's tracking mode
// excludes the event, or its format cannot encode the coordinates.
func AppendMouse(dst []byte, event tea.MouseMsg, x, y int, modes Modes) []byte {
	if modes.Mouse < getMinimumTracking(event) {
		return dst
	}
	mouse := event.Mouse()
	_, moved := event.(tea.MouseMotionMsg)
	_, released := event.(tea.MouseReleaseMsg)
	if modes.Mouse == MousePress {
		mouse.Mod = 0
	}
	if released && modes.MouseFormat != MouseSGR {
		mouse.Button = tea.MouseNone // only SGR encodes which button was released
	} else if released && mouse.Button == tea.MouseNone {
		mouse.Button = tea.MouseLeft
	}
	button := ansi.EncodeMouseButton(mouse.Button, moved,
		mouse.Mod.Contains(tea.ModShift), mouse.Mod.Contains(tea.ModAlt), mouse.Mod.Contains(tea.ModCtrl))
	x, y = max(x, 0), max(y, 0)

	lastCell := lastLegacyCell
	switch modes.MouseFormat {
	case MouseSGR:
		return append(dst, ansi.MouseSgr(button, x, y, released)...)
	case MouseURXVT:
		return fmt.Appendf(dst, "\x1b[%d;%d;%dM", int(button)+mouseOffset, x+1, y+1)
	case MouseUTF8:
		lastCell = lastUTF8Cell
	case MouseLegacy:
	}
	// An out-of-range release is still sent, or the button would remain pressed for the child.
	if max(x, y) > lastCell && !released {
		return dst
	}
	x, y = min(x, lastCell)+1+mouseOffset, min(y, lastCell)+1+mouseOffset
	if modes.MouseFormat == MouseUTF8 {
		return fmt.Appendf(dst, "\x1b[M%c%c%c", int(button)+mouseOffset, x, y)
	}
	return append(dst, ansi.ESC, '[', 'M', button+mouseOffset, byte(x), byte(y))
}

// getMinimumTracking returns the lowest level that reports event.
func getMinimumTracking(event tea.MouseMsg) MouseTracking {
	button := event.Mouse().Button
	switch event.(type) {
	case tea.MouseMotionMsg:
		if button == tea.MouseNone {
			return MouseMotion
		}
		return MouseDrags
	case tea.MouseClickMsg:
		if button <= tea.MouseRight {
			return MousePress
		}
	}
	return MouseClicks
}
