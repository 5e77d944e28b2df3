package term

import (
	"bufio"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"testing"

	tty "github.com/charmbracelet/x/term"
	"pgregory.net/rapid"

	"magmux/panes/grid"
	"magmux/sockapi/expect"
)

const referenceCols, referenceRows = 12, 6

// An operation is one character, control or sequence. Its name is the sequence without its parameters.
type operation struct {
	name, text string
	n          int
}

var operationGenerator = rapid.Custom(func(t *rapid.T) operation {
	drawOneOf := func(list string) string { return rapid.SampledFrom(strings.Split(list, ",")).Draw(t, "name") }
	n, second := rapid.IntRange(0, referenceCols+1).Draw(t, "n"), rapid.IntRange(0, referenceCols+1).Draw(t, "second")
	switch rapid.IntRange(0, 7).Draw(t, "kind") {
	case 0, 1:
		return operation{name: "text", text: drawOneOf("a,bc,def,ghijk,lmnopqrstuvwxyz,\u00e9,語,日本語,e\u0301")}
	case 2:
		name := drawOneOf("\r,\n,\b,\t,\x1b7,\x1b8,\x1bD,\x1bE,\x1bM,\x1bH,\x1b#8,\x1bc")
		return operation{name: name, text: name}
	case 3:
		name := drawOneOf("H,f,r,s")
		return operation{name, strings.Replace(fmt.Sprintf("\x1b[%d;%d%s", n/2, second, name), ";0", "", 1), n / 2}
	case 4:
		name := drawOneOf("4,?6,?7,?69,?47,?1047,?1049") + drawOneOf("h,l")
		return operation{name: name, text: "\x1b[" + name}
	case 5:
		name := drawOneOf("J,K,g")
		return operation{name, fmt.Sprintf("\x1b[%d%s", n%4, name), n % 4}
	}
	name := drawOneOf("A,B,C,D,E,F,G,I,L,M,P,S,T,X,Z,@,`,a,b,d,e, @, A,'},'~")
	if name == "b" { // REP is undefined after anything except a character
		return operation{name, fmt.Sprintf("r\x1b[%db", n), n}
	}
	return operation{name, fmt.Sprintf("\x1b[%d%s", n, name), n}
})

func (op operation) isOneOf(names string) bool {
	return slices.Contains(strings.Split(names, ","), op.name)
}

func (t *Terminal) hasWide(from, to int) bool {
	for y := from; y < to; y++ {
		if slices.ContainsFunc(t.Row(y).UsedCells(), grid.Cell.IsWide) {
			return true
		}
	}
	return false
}

// tmuxDeviations lists where tmux deviates from xterm and its ctlseqs document. Those operations are skipped.
var tmuxDeviations = map[string]func(t *Terminal, op operation) bool{
	"it has no side margins, and treats any CSI s as SCOSC": func(_ *Terminal, op operation) bool {
		return op.isOneOf("?69h,s")
	},
	"it lacks CHT, HPR, VPR, SL, SR, DECIC and DECDC": func(_ *Terminal, op operation) bool {
		return op.isOneOf("I,a,e, @, A,'},'~")
	},
	"while a wrap is pending its cursor is past the last column, not in it": func(t *Terminal, op operation) bool {
		return t.wrapPending && !op.isOneOf("text,\r,H,f,G,`,\x1bc")
	},
	"REP stops at the last column": func(t *Terminal, op operation) bool {
		return op.isOneOf("b") && t.x+1+max(1, op.n) > t.cols
	},
	"IL and DL keep the column, and act outside the region": func(t *Terminal, op operation) bool {
		return op.isOneOf("L,M") && (t.x > 0 || !t.isInScrollRegion())
	},
	"DECSC is shared; the alternate screen is always new, and survives RIS": func(t *Terminal, op operation) bool {
		return op.isOneOf("?47h,?1047h,?47l,?1047l") ||
			t.IsAlternateScreen() && op.isOneOf("\x1b7,\x1b8,\x1bc,?1049h") ||
			!t.IsAlternateScreen() && op.isOneOf("?1049l")
	},
	"overwriting, erasing or shifting can leave half of a wide character": func(t *Terminal, op operation) bool {
		overwrites := t.modes.insert || len(t.Row(t.y).UsedCells()) > t.x || t.x+len(op.text) > t.cols
		return t.hasWide(t.y, min(t.y+3, t.rows)) && (op.isOneOf("J,K,X,P,@") || op.isOneOf("text,b") && overwrites)
	},
	"DECSTBM homes to the screen's corner in origin mode too": func(t *Terminal, op operation) bool {
		return op.isOneOf("r") && t.originMode
	},
	"DECALN leaves origin mode on": func(t *Terminal, op operation) bool {
		return op.isOneOf("\x1b#8") && t.originMode
	},
	"in insert mode it shifts cells before it wraps, so in the wrong row": func(t *Terminal, op operation) bool {
		return op.isOneOf("text,b") && t.modes.insert && (t.wrapPending || t.x+len(op.text) > t.cols)
	},
	"without autowrap it drops excess text, or stops before the last column": func(t *Terminal, op operation) bool {
		return op.isOneOf("text,b") && !t.modes.autowrap && t.x+len(op.text)+op.n >= t.cols
	},
	"BS moves up to the end of a row that wrapped": func(t *Terminal, op operation) bool {
		return op.isOneOf("\b") && t.x == 0
	},
	"mode 1049 does not save the cursor where DECRC finds it": func(t *Terminal, op operation) bool {
		cols, _ := t.alternate.Size()
		return op.isOneOf("\x1b8") && cols > 0
	},
	"newer versions keep a tab over blanks as one character": func(t *Terminal, op operation) bool {
		return op.isOneOf("\t") && !t.Row(t.y).At(t.x).HasGlyph()
	},
	"mode 1049 does not restore origin mode": func(t *Terminal, op operation) bool {
		return op.isOneOf("?1049l") && t.originMode != t.primary.saved.originMode
	},
	"ICH blanks no more cells than it moves": func(t *Terminal, op operation) bool {
		return op.isOneOf("@") && t.x+2*max(1, op.n) > t.cols
	},
	"it reads CSI 0 T, which ends highlight tracking, as SD": func(_ *Terminal, op operation) bool {
		return op.isOneOf("T") && op.n == 0
	},
}

// A referenceTerminal is another terminal emulator, accessed through its TTY device.
type referenceTerminal struct {
	device        *os.File
	replies       *bufio.Reader
	captureScreen func() string
}

func openReferenceTerminal(t *testing.T, path string, captureScreen func() string) *referenceTerminal {
	device, err := os.OpenFile(strings.TrimSpace(path), os.O_RDWR|syscall.O_NOCTTY, 0)
	if err == nil {
		t.Cleanup(func() { _ = device.Close() })
		_, err = tty.MakeRaw(device.Fd())
	}
	if err != nil {
		t.Fatal(err)
	}
	return &referenceTerminal{device, bufio.NewReader(device), captureScreen}
}

// cursorMark is printed last, since terminals report a cursor with a wrap pending differently.
const cursorMark = "*"

// fullReset also clears the alternate screen and homes every saved cursor, which other terminals keep across RIS.
const fullReset = "\x1b[?47h\x1bc\x1b[?47h\x1b[2J\x1b[H\x1b7\x1b[?47l\x1bc\x1b7\x1b[?1049h\x1b[?1049l"

func (r *referenceTerminal) render(t testingT, output string) string {
	// The reply to the query confirms that all preceding output has been drawn.
	_, err := r.device.WriteString(fullReset + output + "\x1b[5n")
	if err == nil {
		_, err = r.replies.ReadString('n')
	}
	if err != nil {
		t.Fatalf("%v", err)
	}
	return strings.TrimRight(r.captureScreen(), "\n")
}

func startTmux(t *testing.T) *referenceTerminal {
	if _, err := exec.LookPath("tmux"); err != nil {
		t.Skip("tmux is not installed")
	}
	dir := t.TempDir()
	tmux := func(args ...string) string {
		cmd := exec.Command("tmux", append([]string{"-u", "-f", os.DevNull, "-S", "s"}, args...)...)
		cmd.Dir, cmd.Env = dir, []string{"HOME=" + dir, "PATH=" + os.Getenv("PATH"), "LANG=C.UTF-8"}
		out, err := cmd.CombinedOutput()
		if err != nil {
			t.Fatalf("tmux %s: %v: %s", args[0], err, out)
		}
		return string(out)
	}
	path := tmux("new-session", "-d", "-x", fmt.Sprint(referenceCols), "-y", fmt.Sprint(referenceRows),
		"-P", "-F", "#{pane_tty}", "sleep", "86400")
	t.Cleanup(func() { tmux("kill-server") })
	return openReferenceTerminal(t, path, func() string { return tmux("capture-pane", "-p") })
}

// applyOperations returns the output for the operations that match no deviation, and the resulting screen.
func applyOperations(
	operations []operation, deviations map[string]func(*Terminal, operation) bool,
) (output, screen string) {
	term := newTerminal(referenceCols, referenceRows)
next:
	for _, op := range append(slices.Clip(operations), operation{name: "text", text: cursorMark}) {
		for _, applies := range deviations {
			if applies(term, op) {
				continue next
			}
		}
		term.Write([]byte(op.text))
		output += op.text
	}
	return output, strings.TrimRight(strings.Join(getRowTexts(term, 0, referenceRows), "\n"), "\n")
}

// For a longer run: RAPID_SEED=0 go test ./panes/term -run Tmux -rapid.checks 20000
func TestTmuxShowsTheSameScreen(t *testing.T) {
	tmux := startTmux(t)
	rapid.Check(t, func(t *rapid.T) {
		operations := rapid.SliceOfN(operationGenerator, 40, 40).Draw(t, "operations")
		output, screen := applyOperations(operations, tmuxDeviations)
		expect.Equal(t, fmt.Sprintf("the screen after %q, against tmux's", output), screen, tmux.render(t, output))
	})
}
