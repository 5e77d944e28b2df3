package term

import (
	"strings"
	"testing"

	"magmux/sockapi/expect"
)

const (
	commandStartMark = "\x1b]133;C;aid=magmux1\a"
	commandEndMark   = "\x1b]133;D;134;aid=magmux1\a"
	// fullScreenModes are set by a program that then crashes.
	fullScreenModes = "\x1b[>1u\x1b[?1049;1;1003;1006;1004;2004;2026;2031;2048h" +
		"\x1b=\x1b[>4;2m\x1b[>5u\x1b[?25;1007l\x1b[2;3r"
)

func TestCommandEndUndoesTransientModes(t *testing.T) {
	for name, start := range map[string]string{
		"with start marks":    commandEndMark + "$ x\r\n" + commandStartMark,
		"without start marks": "\x1b]133;D;0;aid=magmux1;starts=0\a$ x\r\n",
	} {
		t.Run(name, func(t *testing.T) {
			crashed := newTerminal(20, 5, start, fullScreenModes, "drawn")
			moved, err := Restore(crashed.parser, crashed.Snapshot(AllHistory), Options{})
			expect.NoError(t, err)
			untouched := newTerminal(20, 5, start)
			for _, terminal := range []*Terminal{crashed, moved} {
				terminal.Write([]byte(commandEndMark))
				expect.Equal(t, "modes", terminal.modes, untouched.modes)
				expect.Equal(t, "input modes", terminal.InputModes(), untouched.InputModes())
				expect.Equal(t, "margins", terminal.margins, untouched.margins)
				expect.Equal(t, "cursor", terminal.Cursor(), untouched.Cursor())
				expect.Equal(t, "alternate screen", terminal.IsAlternateScreen(), false)
				terminal.Write([]byte("\x1b[?1049h"))
				expect.Equal(t, "flags of the next alternate screen", terminal.InputModes().KittyFlags, 0)
			}
		})
	}
}

func TestCommandEndKeepsOtherModes(t *testing.T) {
	markers := strings.NewReplacer(
		"START", commandStartMark, "END", commandEndMark, "ON", "\x1b[?1004h", "OFF", "\x1b[?1004l", " ", "",
	)
	for name, c := range map[string]struct{ output, expected string }{
		"set by a startup file":         {"ON END START END", "ON"},
		"set at the prompt":             {"END ON START END", "ON"},
		"set between two end marks":     {"END START END ON END", "ON"},
		"set by a hook before the mark": {"ON END OFF START ON END", "ON"},
		"reset by the command":          {"ON END START OFF END", "OFF"},
		"the command is still running":  {"END START ON", "ON"},
		"the mark is of another shell":  {"END START ON \x1b]133;D;0\a \x1b]133;D;0;aid=magmux2\a", "ON"},
		"the command raised a level":    {"\x1b[>4;1m END START \x1b[>4;2m END", "\x1b[>4;1m"},
	} {
		actual := newTerminal(20, 5, markers.Replace(c.output))
		expected := newTerminal(20, 5, markers.Replace(c.expected))
		expect.Equal(t, name, actual.InputModes(), expected.InputModes())
	}
}
