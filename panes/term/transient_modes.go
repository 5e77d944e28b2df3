package term

import (
	"github.com/charmbracelet/x/ansi"

	"magmux/panes/grid/codec"
	"magmux/panes/input"
)

// A transientMode is a mode that a program sets while it runs, and leaves set if it crashes. Its default value is 0.
// Modes that users set manually, such as autowrap, are not transient.
type transientMode struct {
	maximum int
	get     func(*Terminal) int
	// If maximum is 1, set is called only with 0.
	set func(*Terminal, int)
}

const transientModeCount = 15

// The alternate screen is first, because leaving it restores the cursor and selects the keyboard flags.
var transientModes = [transientModeCount]transientMode{
	{
		maximum: 1,
		get:     func(t *Terminal) int { return convertToInt(t.IsAlternateScreen()) },
		set: func(t *Terminal, _ int) {
			t.alternate.kittyStack = nil
			t.setDECMode(ansi.ModeAltScreenSaveCursor, false)
		},
	},
	newTransientFlag(ansi.ModeTextCursorEnable, true),
	newTransientFlag(ansi.ModeCursorKeys, false),
	newTransientFlag(ansi.ModeNumericKeypad, false),
	newTransientFlag(ansi.ModeFocusEvent, false),
	newTransientFlag(ansi.ModeBracketedPaste, false),
	newTransientFlag(ansi.ModeSynchronizedOutput, false),
	newTransientFlag(ansi.ModeLightDark, false),
	newTransientFlag(ansi.ModeInBandResize, false),
	newTransientFlag(modeAlternateScroll, true),
	newTransientField(input.MouseMotion, func(t *Terminal) *input.MouseTracking { return &t.modes.input.Mouse }),
	newTransientField(input.MouseSGR, func(t *Terminal) *input.MouseFormat { return &t.modes.input.MouseFormat }),
	newTransientField(maxModifyOtherKeys, func(t *Terminal) *int { return &t.modes.input.ModifyOtherKeys }),
	{
		maximum: allKittyFlags,
		get:     func(t *Terminal) int { return t.InputModes().KittyFlags },
		set:     func(t *Terminal, flags int) { t.screen.kittyStack = []int{flags} },
	},
	{
		maximum: 1,
		get:     func(t *Terminal) int { return convertToInt(t.margins != margins{bottom: t.rows, right: t.cols}) },
		set:     func(t *Terminal, _ int) { t.resetMargins() },
	},
}

func newTransientFlag(mode ansi.DECMode, isSetByDefault bool) transientMode {
	return transientMode{
		maximum: 1,
		get: func(t *Terminal) int {
			isSet, isKnown := t.getDECMode(mode)
			return convertToInt(isKnown && isSet != isSetByDefault)
		},
		set: func(t *Terminal, _ int) { t.setDECMode(mode, isSetByDefault) },
	}
}

func newTransientField[T ~int | ~uint8](maximum T, getField func(*Terminal) *T) transientMode {
	return transientMode{
		maximum: int(maximum),
		get:     func(t *Terminal) int { return int(*getField(t)) },
		set:     func(t *Terminal, value int) { *getField(t) = T(value) },
	}
}

func convertToInt(flag bool) int {
	if flag {
		return 1
	}
	return 0
}

// shellModes holds the values of transientModes at the shell's latest marks.
type shellModes [transientModeCount]struct{ atCommandStart, atCommandEnd int }

// trackShellModes handles a mark of the pane's shell. At an end mark it resets the modes that the command left set, but
// only if hasCommandRun: zsh marks an end twice, and a hook may set modes in between.
func (t *Terminal) trackShellModes(markKind string, hasCommandRun bool) {
	for i, mode := range transientModes {
		recorded, value := &t.shellModes[i], mode.get(t)
		switch markKind {
		case "C":
			recorded.atCommandStart = value
		case "D":
			// A value that the previous prompt also had may have been set by a hook that ran before the mark.
			isLeftOver := value != 0 && value != recorded.atCommandStart && value != recorded.atCommandEnd
			if hasCommandRun && isLeftOver {
				value = recorded.atCommandStart
				mode.set(t, value)
			}
			recorded.atCommandStart, recorded.atCommandEnd = value, value
		}
	}
}

func (m *shellModes) serialize(c *codec.Codec) {
	for i, mode := range transientModes {
		codec.Number(c, &m[i].atCommandStart, 0, mode.maximum)
		codec.Number(c, &m[i].atCommandEnd, 0, mode.maximum)
	}
}
