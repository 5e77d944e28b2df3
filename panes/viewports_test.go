package panes

import (
	"testing"

	"magmux/panes/term"
	"magmux/panes/viewport"
	"magmux/sockapi/expect"
)

// newPaneWithViewports returns a pane with 6 rows of history, and one viewport scrolled to each of offsets.
func newPaneWithViewports(offsets ...int) *Pane {
	p := newPaneWithOutput(formatNumberedLines(1, 8))
	for i, offset := range offsets {
		p.AddViewport()
		p.Viewport(i).ScrollTo(offset)
	}
	return p
}

func getOffsets(p *Pane) (offsets []int) {
	for _, v := range p.viewports {
		offsets = append(offsets, v.Offset())
	}
	return offsets
}

func expectInactive(t *testing.T, v *viewport.Viewport) {
	t.Helper()
	expect.Equal(t, "IsScrolling", v.IsScrolling(), false)
	expect.Equal(t, "IsSelecting", v.IsSelecting(), false)
	expect.Equal(t, "HasCursor", v.HasCursor(), false)
}

func TestResizeAndReplaceTerminalKeepEachPosition(t *testing.T) {
	p := newPaneWithViewports(5, 0, 3)
	p.Resize(10, 2)
	expect.Equal(t, "offsets after Resize", getOffsets(p), []int{6, 0, 4})

	replacement := term.New(&parser, term.Options{Cols: 10, Rows: 4, Scrollback: 10})
	replacement.Write([]byte(formatNumberedLines(1, 8)))
	p.ReplaceTerminal(replacement)
	expect.Equal(t, "offsets after ReplaceTerminal", getOffsets(p), []int{4, 0, 2})
}

func TestResetViewportsAndCloseClearEveryViewport(t *testing.T) {
	for name, reset := range map[string]func(*Pane){
		"ResetViewports": (*Pane).ResetViewports,
		"Close":          func(p *Pane) { p.Close(startTime) },
	} {
		t.Run(name, func(t *testing.T) {
			p := newPaneWithViewports(2, 3)
			p.Viewport(0).Select(viewport.Lines)
			p.Viewport(1).StartSelection(0, 0)
			p.Viewport(1).ExtendSelection(1, 1)
			reset(p)
			expectInactive(t, p.Viewport(0))
			expectInactive(t, p.Viewport(1))
		})
	}
}

func TestClosedPaneAcceptsAnyViewportIndex(t *testing.T) {
	expectInactive(t, new(Pane).Viewport(3))
}

func TestTransferStateHasOffsetOfFirstViewport(t *testing.T) {
	destination := newPaneWithViewports(0, 0)
	expect.NoError(t, destination.ApplyTransferState(newPaneWithViewports(2, 5).EncodeTransferState()))
	expect.Equal(t, "offsets", getOffsets(destination), []int{2, 0})
}
