package ui

import (
	"slices"

	tea "charm.land/bubbletea/v2"

	"magmux/model/command"
	"magmux/model/dialog"
	"magmux/model/style"
)

func (c *Client) newDialogEnvironment() *dialog.Environment {
	return &dialog.Environment{
		Session: c.session, Window: c.Window(), Terminal: c.id, Theme: &c.theme, Keymaps: c.Keymaps(),
		History: &c.promptHistory, PaneStates: c.owner.paneStates,
	}
}

func (c *Client) openDialog(opened dialog.Dialog) {
	c.dialog = opened
	c.updateDialog(dialog.Opened{})
}

// updateDialog passes msg to the open dialog, if there is one, and carries out its result.
func (c *Client) updateDialog(msg tea.Msg) {
	if c.dialog == nil {
		return
	}
	result := c.dialog.Update(c.newDialogEnvironment(), msg)
	if result.IsClosed {
		c.dialog = nil
	}
	if result.Effect != nil {
		c.session.Emit(result.Effect)
	}
	if result.Invocation != nil {
		c.invoke(*result.Invocation)
	}
	if result.HoldsInput {
		c.holdInput()
	}
	if result.ReleasesInput {
		c.session.Publish(inputResumed{terminal: c.id})
	}
	c.showError(result.Err)
	c.session.Redraw()
}

// ViewDialog returns the appearance of the open dialog, which is empty if there is none.
func (c *Client) ViewDialog() dialog.View {
	if c.dialog == nil {
		return dialog.View{}
	}
	return c.dialog.View(c.newDialogEnvironment())
}

// handleDialogMouse scrolls a box by the wheel, closes the dialog on a click outside it, and passes on a click on a
// row. The geometry comes from the dialog's own View, so it cannot differ from what is on screen.
func (c *Client) handleDialogMouse(msg tea.MouseMsg) {
	mouse := msg.Mouse()
	if _, isClick := msg.(tea.MouseClickMsg); !isClick {
		if isBox := c.Mode() >= command.Browsing; isBox && mouse.Button == tea.MouseWheelUp {
			c.updateDialog(dialog.NewKey(tea.KeyUp))
		} else if isBox && mouse.Button == tea.MouseWheelDown {
			c.updateDialog(dialog.NewKey(tea.KeyDown))
		}
		return
	}
	view := c.ViewDialog()
	if !slices.ContainsFunc(view.Layers, func(layer style.Layer) bool { return layer.Contains(mouse.X, mouse.Y) }) {
		c.dialog = nil
		c.session.Redraw()
	} else if row := mouse.Y - view.Rows.Y; mouse.Button == tea.MouseLeft && view.Rows.Contains(mouse.X, mouse.Y) {
		c.updateDialog(dialog.RowClicked{Index: view.FirstIndex + row, Row: row})
	}
}
