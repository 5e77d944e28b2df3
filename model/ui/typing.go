package ui

import (
	"fmt"

	tea "charm.land/bubbletea/v2"

	"magmux/model/command"
	"magmux/model/effect"
	"magmux/model/event"
	"magmux/model/session"
	"magmux/panes"
	"magmux/panes/input"
)

// IsSyncOn reports whether the terminal's input is copied to every pane.
func (c *Client) IsSyncOn() bool { return c.isSyncOn }

// IsSynced reports whether p gets a copy of the input to the focused pane.
// No input is copied into or out of a drawer or a private pane.
func (c *Client) IsSynced(p *session.Pane) bool {
	canSync := func(p *session.Pane) bool { return p != nil && p.HasSlot() && !p.IsPrivate() }
	return c.isSyncOn && canSync(p) && canSync(c.FocusedPane()) && p.Running()
}

// forEachRecipient calls write for the focused pane, and for each synced pane that admits input of that class.
func (c *Client) forEachRecipient(class session.InputClass, write func(*session.Pane)) {
	s, focused := c.session, c.FocusedPane()
	if focused == nil {
		return
	}
	write(focused)
	if !c.isSyncOn {
		return
	}
	for _, p := range s.ResolveIDs(c.Window().Slots()) {
		switch {
		case p == focused || !c.IsSynced(p):
		case p.IsMirror(): // a mirror's screen and state lag, so its owner decides
			s.SendPacket(p.Run, effect.SyncStartPacket, []byte{byte(class)})
			write(p)
			s.SendPacket(p.Run, effect.SyncEndPacket, nil)
		case p.AdmitSyncedInput(class):
			write(p)
		case class != session.OtherInput:
			text := fmt.Sprintf("sync skipped pane %d: its input box was not focused", p.ID)
			c.showNotice(panes.Warning, text)
		}
	}
}

func classifyKey(name, text string) session.InputClass {
	switch {
	case name == "enter" || name == "ctrl+c":
		return session.LineEndInput
	case text != "":
		return session.TextInput
	}
	return session.OtherInput
}

func (c *Client) typeKey(key tea.KeyPressMsg, name string) {
	switch focused := c.FocusedPane(); {
	case c.isPanelFocused():
		c.session.Publish(event.PanelInput{Terminal: c.id, Key: name})
	case focused != nil && !c.GetViewport(focused).IsScrolling():
		c.forEachRecipient(classifyKey(name, key.Text), func(p *session.Pane) {
			c.session.WriteUserInput(p, c.id, input.AppendKey(nil, key, p.Term.InputModes()))
			c.session.RecordKey(p, key, name)
		})
	}
}

func (c *Client) handlePaste(paste tea.PasteMsg) {
	c.cancelPrefix()
	switch c.Mode() {
	case command.Passthrough, command.Normal:
		c.pasteText(paste.Content)
	case command.Scrolling, command.Selecting:
		c.showNotice(panes.Warning, "not pasted: q leaves scroll mode")
	default:
		c.updateDialog(paste)
	}
}

func (c *Client) pasteText(text string) {
	c.forEachRecipient(session.TextInput, func(p *session.Pane) {
		c.session.WriteUserInput(p, c.id, input.AppendPaste(nil, text, p.Term.InputModes()))
		c.session.RecordPaste(p, text)
	})
}

// copyText puts text on the clipboard, and keeps it for the command paste.
func (c *Client) copyText(text string) {
	c.copiedText = text
	c.session.Emit(effect.CopyToClipboard{Text: text})
}
