package agent

import (
	"testing"

	"magmux/sockapi/expect"
)

func TestOpencodeBusyStateRequiresInterruptHint(t *testing.T) {
	for footer, expected := range map[string]state{
		"   ■■⬝⬝  esc interrupt        ctrl+p commands": stateBusy,
		"   ■■⬝⬝  esc again to interrupt":               stateBusy,
		"   ~/kernel/interrupts:main   ctrl+p commands": stateInactive,
		"   ~/app:fix-interrupt        ctrl+p commands": stateInactive,
	} {
		f := &frame{rows: []string{"  ┃", "  ┃  Build · model", "  ╹▀▀▀▀", footer}}
		expect.Equal(t, footer, parseOpencodeScreen(f).state, expected)
	}
}

func TestOpencodeResponseContainingBarIsNotTruncated(t *testing.T) {
	rows := []string{
		"  ┃  Draw a table",
		"",
		"     Here it is:",
		"     ┃ a ┃ b ┃",
		"     Done.",
		"",
		"     ▣  Build · model · 2s",
		"  ┃",
		"  ╹▀▀▀▀▀▀▀▀▀▀▀▀▀▀▀▀▀▀▀▀▀▀▀▀▀▀▀▀▀▀",
	}
	expect.Equal(t, "response", parseOpencodeTurnEnd(rows).Response, "Here it is:\n┃ a ┃ b ┃\nDone.")
}
