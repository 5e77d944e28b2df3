package input

import (
	"bytes"
	"image/color"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"
	uv "github.com/charmbracelet/ultraviolet"
	"github.com/charmbracelet/x/ansi"
	"pgregory.net/rapid"
)

// decodeAll feeds the chunks to a decoder with no timeout between them, then flushes it.
func decodeAll(chunks ...string) (msgs []tea.Msg) {
	var d Decoder
	for _, chunk := range chunks {
		data := []byte(chunk)
		msgs = append(msgs, d.Feed(data)...)
		clear(data)
	}
	return append(msgs, d.Flush()...)
}

func splitChunks(s string, size int) (chunks []string) {
	for chunk := range slices.Chunk([]byte(s), size) {
		chunks = append(chunks, string(chunk))
	}
	return chunks
}

// relayInput returns what a child in modes reads when the terminal sends typed.
func relayInput(typed string, modes Modes) string {
	var out []byte
	for _, msg := range decodeAll(typed) {
		switch msg := msg.(type) {
		case tea.KeyMsg:
			out = AppendKey(out, msg, modes)
		case tea.MouseMsg:
			out = AppendMouse(out, msg, msg.Mouse().X, msg.Mouse().Y, modes)
		case tea.PasteMsg:
			out = AppendPaste(out, msg.Content, modes)
		case RawMsg:
			out = append(out, msg...)
		}
	}
	return string(out)
}

func TestDecoderMessages(t *testing.T) {
	x, esc := tea.KeyPressMsg{Code: 'x', Text: "x"}, tea.KeyPressMsg{Code: tea.KeyEscape}
	wheel := tea.MouseWheelMsg{X: 40, Y: 11, Button: tea.MouseWheelDown}
	for _, c := range []struct {
		name, bytes string
		expected    []tea.Msg
	}{
		{"a wheel event", "\x1b[<65;41;12M", []tea.Msg{wheel}},
		{"a legacy mouse event", "\x1b[MaI,", []tea.Msg{wheel}},
		{"Esc just before a sequence", "\x1b\x1b[<65;41;12M", []tea.Msg{esc, wheel}},
		{"two quick Escs as two", "\x1b\x1b", []tea.Msg{esc, esc}},
		{"focus and blur", "\x1b[I\x1b[O", []tea.Msg{tea.FocusMsg{}, tea.BlurMsg{}}},
		{"a release", "\x1b[120;1:3u", []tea.Msg{tea.KeyReleaseMsg{Code: 'x'}}},
		{
			"Shift+F3, not a cursor position",
			"\x1b[1;2R",
			[]tea.Msg{tea.KeyPressMsg{Code: tea.KeyF3, Mod: tea.ModShift}},
		},
		{
			"the background",
			"\x1b]11;rgb:ffff/0000/0000\x1b\\",
			[]tea.Msg{tea.BackgroundColorMsg{Color: color.RGBA{255, 0, 0, 255}}},
		},
		{
			"the foreground",
			"\x1b]10;rgb:00/ff/00\a",
			[]tea.Msg{tea.ForegroundColorMsg{Color: color.RGBA{0, 255, 0, 255}}},
		},
		{"a palette entry", "\x1b]4;2;rgb:00/ff/00\x1b\\", []tea.Msg{PaletteColorMsg{2, color.RGBA{0, 255, 0, 255}}}},
		{"the scheme", "\x1b[?997;1n\x1b[?997;2n", []tea.Msg{ColorSchemeMsg{Dark: true}, ColorSchemeMsg{}}},
		{"a cursor position", "\x1b[2;3R", []tea.Msg{uv.CursorPositionEvent{X: 2, Y: 1}}},
		{
			"a mode",
			"\x1b[?69;2$y",
			[]tea.Msg{uv.ModeReportEvent{Mode: ansi.ModeLeftRightMargin, Value: ansi.ModeReset}},
		},
		{"device attributes", "\x1b[?62;22c", []tea.Msg{uv.PrimaryDeviceAttributesEvent{62, 22}}},
		{"a stray byte raw, not as a C1 control", "\x9bx", []tea.Msg{RawMsg("\x9b"), x}},
		{"an unknown key raw", "\x1b[99~", []tea.Msg{RawMsg("\x1b[99~")}},
		{
			"a paste with its escapes",
			"\x1b[200~\t\x1b[A\xff\r\n\x1b[201~x",
			[]tea.Msg{tea.PasteMsg{Content: "\t\x1b[A\xff\r\n"}, x},
		},
		{"a paste that never ends", "\x1b[200~unfinished", []tea.Msg{tea.PasteMsg{Content: "unfinished"}}},
	} {
		t.Run(c.name, func(t *testing.T) {
			for _, size := range []int{len(c.bytes), 1} {
				if actual := decodeAll(splitChunks(c.bytes, size)...); !reflect.DeepEqual(actual, c.expected) {
					t.Errorf("in chunks of %d: actual %#v, expected %#v", size, actual, c.expected)
				}
			}
		})
	}
}

func TestReportsNeverReachAPane(t *testing.T) {
	for _, reply := range []string{
		"\x1b[?5u", "\x1b[>4;2m", "\x1b[>1;10;0c", "\x1b[0n", "\x1b]4;256;rgb:00/00/00\a", "\x1b]4;2;?\a",
		"\x1b[1;1R", "\x1b[8;24;80t", "\x1b[201~", "\x1b]11;nonsense\a", "\x1b]2;Übersicht ✓\x1b\\",
		"\x1bP>|kitty(0.40)\x1b\\", "\x1bP1$r0m\x1b\\", "\x1b_Gi=1;OK\x1b\\",
		"\x1b]52;c;" + strings.Repeat("QUJD", maxSequenceSize) + "\x1b\\",
	} {
		for _, size := range []int{len(reply), 1} {
			actual := decodeAll(splitChunks(reply+"x", size)...)
			if len(actual) != 1 || actual[0] != (tea.KeyPressMsg{Code: 'x', Text: "x"}) {
				t.Errorf("%.40q in chunks of %d decoded to %.80v", reply, size, actual)
			}
		}
	}
	for _, partial := range []string{"\x1b[<65;", "\x1b[?62;", "\x1b]11;rgb:12", "\x1bP>|kit"} {
		if actual := decodeAll(partial); actual != nil {
			t.Errorf("incomplete %q decoded to %v", partial, actual)
		}
	}
}

func TestFlushTimeoutDependsOnPendingBytes(t *testing.T) {
	for pending, expected := range map[string]time.Duration{
		"a": 0, "\x1ba": 0, "\x1bX": 0, "\x1b^": 0, "\x1b]a": 0, "\x1bPa": 0, "\x1b_a": 0,
		"\x1b":  escapeTimeout,
		"\x1b[": altKeyTimeout, "\x1b]": altKeyTimeout, "\x1bO": altKeyTimeout,
		"\x1bP": altKeyTimeout, "\x1b_": altKeyTimeout,
		"\x1b[<65;": sequenceTimeout, "\x1b]11;rgb": sequenceTimeout,
		"\xe8\xaa": sequenceTimeout, "\x1b\xc3": sequenceTimeout,
		"\x1b[200~": pasteTimeout,
	} {
		var d Decoder
		d.Feed([]byte(pending))
		if d.FlushTimeout() != expected {
			t.Errorf("after %q: %v, expected %v", pending, d.FlushTimeout(), expected)
		}
		d.Flush()
		if d.FlushTimeout() != 0 {
			t.Errorf("%q is still pending after Flush", pending)
		}
	}
}

func TestKeysAfterAnAltKeyThatOpensASequenceAreKept(t *testing.T) {
	for _, opener := range "[]OP_X^" {
		for _, after := range []string{"", "hello", "1", "12 monkeys\r", "\x03", "é", "Go\r", "\x1b[A", "<", "; ls"} {
			if typed := "\x1b" + string(opener) + after; relayInput(typed, Modes{}) != typed {
				t.Errorf("%q arrived as %q", typed, relayInput(typed, Modes{}))
			}
		}
	}
}

func TestUnterminatedReplyUsesBoundedMemory(t *testing.T) {
	var d Decoder
	d.Feed([]byte("\x1b]52;c;"))
	for range 100 {
		d.Feed(bytes.Repeat([]byte("A"), 4096))
	}
	if cap(d.pending) > 2*maxSequenceSize {
		t.Errorf("the pending buffer has %d bytes", cap(d.pending))
	}
}

var fragments = []string{
	"\x1b", "\x1b[", "\x1b]", "\x1bP", "\x1bO", "\x1b_G", "\x1b\\", "\a", "\r", "\x1b[200~", "\x1b[201~", "\x1b[20",
	"1", "11;", "27;", ";", ":", "<", "?", "$", "~", "u", "M", "R", "a", "é", "\xe8", "\x9c", "👩‍💻",
	"\x1b[<65;41;12M", "\x1b[97;5u", strings.Repeat("1", maxSequenceSize-3),
}

func TestMessagesAreIndependentOfChunkSize(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		typed := strings.Join(rapid.SliceOf(rapid.SampledFrom(fragments)).Draw(t, "typed"), "")
		size := rapid.IntRange(1, 20).Draw(t, "size")
		whole, chunks := decodeAll(typed), decodeAll(splitChunks(typed, size)...)
		if !reflect.DeepEqual(whole, chunks) {
			t.Fatalf("unsplit %v, in chunks %v", whole, chunks)
		}
	})
}

func FuzzDecoder(f *testing.F) {
	for _, seed := range []string{
		"\x1b[1089:1057:99;6:2;1057u", "\x1b[27;5;13~", "\x1b[200~a\x1b[201~", "\x1b]11;#102030\a",
		"\x1b[M !!", "\x1b[3$\x1bO5P", "\x1b[<0;1;1m", "\x1bé\xff",
	} {
		f.Add(seed, uint8(0), uint8(31))
	}
	f.Fuzz(func(t *testing.T, typed string, size, flags uint8) {
		whole := decodeAll(typed)
		if chunks := decodeAll(splitChunks(typed, int(size)+1)...); !reflect.DeepEqual(whole, chunks) {
			t.Fatalf("unsplit %v, in chunks %v", whole, chunks)
		}
		for _, msg := range whole {
			if key, ok := msg.(tea.KeyMsg); ok {
				FormatKey(key.Key())
			}
		}
		relayInput(typed, Modes{KittyFlags: int(flags & 31), ModifyOtherKeys: int(flags % 3), Mouse: MouseMotion})
	})
}
