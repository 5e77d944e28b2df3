package panes

import (
	"fmt"
	"unicode"

	"magmux/panes/grid/codec"
)

// A Keystroke holds the arguments of a call to RecordKey, or to RecordPaste if Pasted is set.
type Keystroke struct {
	Name, Text string
	Pasted     bool
}

// IsMirror reports whether the pane is a mirror of another session's pane.
func (p *Pane) IsMirror() bool { return p.Origin != "" }

// TakeKeystrokes returns and clears the input recorded in a mirror, for forwarding to the owning session.
func (p *Pane) TakeKeystrokes() []Keystroke {
	keystrokes := p.keystrokes
	p.keystrokes = nil
	return keystrokes
}

// EncodeMirrorState encodes the process and agent state that a mirror needs in addition to the screen.
func (p *Pane) EncodeMirrorState() []byte {
	var c codec.Codec
	p.codeMirrorState(&c)
	return c.Data
}

// ApplyMirrorState applies data from EncodeMirrorState. If data is invalid, p is unchanged.
func (p *Pane) ApplyMirrorState(data []byte) error {
	var decoded Pane
	if err := decodeState(data, decoded.codeMirrorState); err != nil {
		return err
	}
	p.Spec = decoded.Spec
	p.PID = decoded.PID
	p.Exited, p.ExitCode = decoded.Exited, decoded.ExitCode
	p.StartedAt, p.EndedAt = decoded.StartedAt, decoded.EndedAt
	p.Foreground = decoded.Foreground
	p.Agent = decoded.Agent
	p.ShellState = decoded.ShellState
	p.Agent.RestoreScreen(p.Term)
	return nil
}

func (p *Pane) codeMirrorState(c *codec.Codec) {
	c.Strings(&p.Spec.Command, &p.Spec.Dir, &p.Foreground.Name, &p.Foreground.Dir)
	codec.List(c, &p.Spec.Argv, codec.MaxCounter, c.String)
	c.Int(&p.PID, &p.ExitCode, &p.Foreground.PID)
	c.Flags(&p.Exited)
	codec.Number(c, &p.ShellState, NoShell, RunningJob)
	c.Times(&p.StartedAt, &p.EndedAt)
	p.Agent.Serialize(c)
}

// EncodeTransferState encodes the state that a moved pane needs in addition to the screen and the mirror state.
func (p *Pane) EncodeTransferState() []byte {
	var c codec.Codec
	p.codeTransferState(&c)
	return c.Data
}

// ApplyTransferState applies data from EncodeTransferState to a new pane. Restore p.Term and add viewport 0 first.
func (p *Pane) ApplyTransferState(data []byte) error { return decodeState(data, p.codeTransferState) }

func (p *Pane) codeTransferState(c *codec.Codec) {
	c.String(&p.UID)
	codec.Number(c, &p.Kind, Command, Shell)
	codec.List(c, &p.Spec.Env, codec.MaxCounter, c.String)

	d := &p.draft
	c.Times(&d.lastKeyAt)
	codec.List(c, &d.text, codec.MaxCounter, func(r *rune) { codec.Number(c, r, 0, unicode.MaxRune) })
	c.Flags(&d.hasUntrackedText, &d.cursorMoved)
	c.Int(&d.origin.X, &d.origin.Y)
	c.String(&d.lastKey)

	c.Flags(&p.fullScreenInput.typed)
	c.Int(&p.fullScreenInput.pid)

	// Only the offset of viewport 0 is transferred.
	offset, hasViewport := 0, len(p.viewports) > 0
	if hasViewport {
		offset = p.viewports[0].Offset()
	}
	codec.Number(c, &offset, 0, codec.MaxCounter)
	if c.Loading && offset > 0 && hasViewport {
		p.viewports[0].ScrollTo(offset)
	}
}

func decodeState(data []byte, code func(*codec.Codec)) error {
	c := codec.Codec{Data: data, Loading: true}
	code(&c)
	if !c.Require(len(c.Data) == 0, "length") {
		return fmt.Errorf("cannot decode the pane state: %w", c.Err)
	}
	return nil
}
