package ui

import (
	"fmt"
	"slices"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"magmux/model/command"
	"magmux/model/dialog"
	"magmux/model/event"
	"magmux/model/session"
	"magmux/panes"
	"magmux/panes/input"
	"magmux/panes/program"
)

const (
	// maxConsumedKeys limits keyboard.consumedKeys, as most terminals never report a release.
	maxConsumedKeys    = 4
	maxRecentKeys      = 6
	recentKeysDuration = 3 * time.Second
)

// keyboard is the part of a client that a new terminal does not inherit.
type keyboard struct {
	isNormalMode bool
	// isAfterPrefix is set between the prefix and the next key.
	isAfterPrefix bool
	// consumedKeys has the keys that magmux acted on and that are still down,
	// so that a program which asked for releases gets none without a press.
	consumedKeys []rune
	layout       input.Layout
}

// Mode returns where the terminal's keys go.
func (c *Client) Mode() command.Mode {
	switch {
	case c.dialog != nil:
		return c.dialog.Mode()
	case c.keyboard.isAfterPrefix:
		return command.AfterPrefix
	}
	return c.PaneMode()
}

// PaneMode is Mode without a dialog or the prefix. Scroll mode belongs to the focused pane, and stays with it.
func (c *Client) PaneMode() command.Mode {
	if p := c.FocusedPane(); p != nil && c.GetViewport(p).IsScrolling() {
		if c.GetViewport(p).HasCursor() {
			return command.Selecting
		}
		return command.Scrolling
	}
	if c.keyboard.isNormalMode {
		return command.Normal
	}
	return command.Passthrough
}

func (c *Client) handleInput(msg tea.Msg) {
	if c.heldInput.isHolding {
		c.heldInput.messages = append(c.heldInput.messages, msg)
		return
	}
	switch msg := msg.(type) {
	case tea.KeyMsg:
		c.handleKey(msg)
	case tea.PasteMsg:
		c.handlePaste(msg)
	case input.RawMsg:
		if c.Mode() == command.Passthrough {
			c.forEachRecipient(session.OtherInput, func(p *session.Pane) {
				c.session.WriteUserInput(p, c.id, []byte(msg))
			})
		}
		c.cancelPrefix()
	}
}

func (c *Client) handleKey(msg tea.KeyMsg) {
	k, key, mode := &c.keyboard, msg.Key(), c.Mode()
	wasConsumed := slices.Contains(k.consumedKeys, key.Code)
	k.consumedKeys = slices.DeleteFunc(k.consumedKeys, func(code rune) bool { return code == key.Code })
	press, isPress := msg.(tea.KeyPressMsg)
	if isPress {
		c.session.Publish(event.KeyPressed{})
		k.layout.Observe(key)
	}
	switch name, prefix := c.resolveKeyName(key), c.Keymaps().Prefix; {
	case !isPress || name == "": // a release, or a modifier on its own
		if mode == command.Passthrough && !wasConsumed {
			c.forEachRecipient(session.OtherInput, func(p *session.Pane) {
				c.session.Write(p, program.SourceUser, input.AppendKey(nil, msg, p.Term.InputModes()))
			})
		}
		return
	case name == prefix && !k.isAfterPrefix:
		k.isAfterPrefix, c.dialog = true, nil
		c.recordRecentKey(name)
	case c.dialog != nil && name == "ctrl+j": // some terminals, and every script, send this for Enter
		c.updateDialog(dialog.NewKey(tea.KeyEnter))
	case c.dialog != nil:
		c.updateDialog(dialog.Key{Press: press, Name: name})
	case name == prefix || mode == command.Passthrough:
		c.cancelPrefix()
		c.typeKey(press, name)
		return
	default:
		k.isAfterPrefix = false
		c.recordRecentKey(name)
		c.runBinding(mode, name)
	}
	k.consumedKeys = append(k.consumedKeys[max(0, len(k.consumedKeys)+1-maxConsumedKeys):], key.Code)
	c.session.Redraw()
}

func (c *Client) runBinding(mode command.Mode, name string) {
	keymaps := c.Keymaps()
	if binding, isBound := keymaps.Get(mode).Find(name); isBound {
		c.invoke(command.Invocation{Name: binding.Name, Text: binding.Text})
		return
	}
	if mode != command.AfterPrefix || dialog.IsCancelKey(name) {
		return
	}
	prefix := command.FormatKey(keymaps.Prefix)
	text := fmt.Sprintf("%s %s does nothing", prefix, command.FormatKey(name))
	if helpKey, isBound := keymaps.FindKey(mode, "show_help"); isBound {
		text += fmt.Sprintf("; %s %s lists the keys", prefix, command.FormatKey(helpKey))
	}
	c.showNotice(panes.Info, text)
}

// cancelPrefix ends the wait for the key after the prefix, so that the next key is not taken for a command.
func (c *Client) cancelPrefix() {
	if c.keyboard.isAfterPrefix {
		c.keyboard.isAfterPrefix = false
		c.session.Redraw()
	}
}

func (c *Client) recordRecentKey(name string) {
	if c.showsKeys {
		c.recentKeys = append(c.recentKeys[max(0, len(c.recentKeys)+1-maxRecentKeys):], command.FormatKey(name))
		c.setTimer(recentKeysDuration, recentKeysExpired)
	}
}

// resolveKeyName returns the name by which key is looked up: its own if that is bound or it is typed
// into a pane, and otherwise that of its physical key. Prompts take their text from the key, not the name.
func (c *Client) resolveKeyName(key tea.Key) string {
	name, physicalName, prefix := input.FormatKey(key), c.keyboard.layout.GetPhysicalName(key), c.Keymaps().Prefix
	if name == physicalName || name == prefix {
		return name
	}
	if _, isBound := c.Keymaps().Get(c.Mode()).Find(name); physicalName != prefix && (isBound || c.typesIntoProgram()) {
		return name
	}
	return physicalName
}

func (c *Client) typesIntoProgram() bool {
	return c.Mode() == command.Passthrough && !c.isPanelFocused()
}

func (c *Client) isPanelFocused() bool { return c.Window().Focus() == c.session.Panel().ID }

// GetBindingKittyFlags returns the kitty keyboard flags that the bindings of the current mode need.
func (c *Client) GetBindingKittyFlags() int {
	if !c.keyboard.layout.NeedsKeyReports() || c.typesIntoProgram() {
		return 0
	}
	return ansi.KittyReportAllKeysAsEscapeCodes | ansi.KittyReportAssociatedKeys
}
