package ui

import (
	"bytes"
	"slices"

	tea "charm.land/bubbletea/v2"

	"magmux/model/event"
	"magmux/model/layout"
	"magmux/model/session"
	"magmux/model/window"
	"magmux/panes"
	"magmux/panes/input"
	"magmux/panes/program"
	"magmux/sockapi"
)

// wheelRowCount is how far one notch of the wheel scrolls.
const wheelRowCount = 3

// A mouseDrag lasts from a button press to its release. Its pane gets the motion wherever the pointer is.
type mouseDrag struct {
	isActive bool
	pane     sockapi.PaneID
	// isSelection is set if the drag selects text, and is not forwarded to the pane's program.
	isSelection bool
}

// A mouseTarget is a pane on screen, as one client sees it.
type mouseTarget struct {
	client *Client
	pane   *session.Pane
	rect   layout.Rect
}

func (c *Client) handleMouse(msg tea.MouseMsg) {
	if c.dialog != nil {
		c.handleDialogMouse(msg)
		return
	}
	mouse, plan := msg.Mouse(), c.Window().Plan()
	tile, isOverPane := plan.FindTileAt(mouse.X, mouse.Y)
	switch msg.(type) {
	case tea.MouseClickMsg:
		c.cancelPrefix()
		c.mouse = mouseDrag{}
		if isOverPane {
			c.dispatchMouse(tile, msg, mouseTarget.handlePress)
			return
		}
		for _, frame := range slices.Backward(plan.Frames) { // a floating pane is last, and on top
			if frame.Contains(mouse.X, mouse.Y) {
				c.session.SetFocus(frame.Pane)
				return
			}
		}
	case tea.MouseWheelMsg:
		if isOverPane {
			c.dispatchMouse(tile, msg, mouseTarget.handleWheel)
		}
	default:
		if c.mouse.isActive {
			rect, _ := plan.FindRect(c.mouse.pane)
			c.dispatchMouse(window.Tile{Pane: c.mouse.pane, Rect: rect}, msg, mouseTarget.handleDrag)
		} else if isOverPane && mouse.Button == tea.MouseNone && c.ForwardsMouse(c.session.FindPane(tile.Pane)) {
			c.dispatchMouse(tile, msg, mouseTarget.forward)
		}
	}
}

func (c *Client) dispatchMouse(tile window.Tile, msg tea.MouseMsg, handle func(mouseTarget, tea.MouseMsg)) {
	c.session.WithPane(tile.Pane, func(p *session.Pane) { handle(mouseTarget{c, p, tile.Rect}, msg) })
}

// ForwardsMouse reports whether the program in p gets the terminal's mouse events.
func (c *Client) ForwardsMouse(p *session.Pane) bool {
	return p.Running() && !c.GetViewport(p).IsScrolling() && p.Term.InputModes().Mouse != input.MouseOff
}

// getNearestCell returns the cell of the pane that is nearest to the pointer.
func (t mouseTarget) getNearestCell(msg tea.MouseMsg) (x, y int) {
	cols, rows := t.pane.Term.Size()
	return max(0, min(msg.Mouse().X-t.rect.X, cols-1)), max(0, min(msg.Mouse().Y-t.rect.Y, rows-1))
}

func (t mouseTarget) encodeMouse(msg tea.MouseMsg) []byte {
	x, y := t.getNearestCell(msg)
	return input.AppendMouse(nil, msg, x, y, t.pane.Term.InputModes())
}

func (t mouseTarget) forward(msg tea.MouseMsg) {
	t.client.session.Write(t.pane, program.SourceUser, t.encodeMouse(msg))
}

func (t mouseTarget) handlePress(msg tea.MouseMsg) {
	c, s := t.client, t.client.session
	for _, tile := range c.Window().Plan().Tiles {
		c.GetViewport(s.FindPane(tile.Pane)).ClearSelection()
	}
	s.SetFocus(t.pane.ID)
	s.Redraw()
	switch mouse := msg.Mouse(); {
	case c.ForwardsMouse(t.pane) && !mouse.Mod.Contains(tea.ModShift):
		c.mouse = mouseDrag{isActive: true, pane: t.pane.ID}
		s.Publish(pressForwarded{Pane: t.pane.ID, data: t.encodeMouse(msg)})
	case mouse.Button == tea.MouseLeft:
		c.mouse = mouseDrag{isActive: true, pane: t.pane.ID, isSelection: true}
		c.GetViewport(t.pane).StartSelection(t.getNearestCell(msg))
	}
}

// pressForwarded sends a button press to a program, after the focus report that the same click caused.
type pressForwarded struct {
	event.PaneEvent
	data []byte
}

func (t mouseTarget) handleDrag(msg tea.MouseMsg) {
	c, isSelection := t.client, t.client.mouse.isSelection
	_, isRelease := msg.(tea.MouseReleaseMsg)
	if isRelease {
		c.mouse = mouseDrag{}
	}
	if !isSelection {
		t.forward(msg)
		return
	}
	view := c.GetViewport(t.pane)
	x, y := t.getNearestCell(msg)
	if overshoot := msg.Mouse().Y - t.rect.Y - y; overshoot != 0 && !isRelease { // past the top or the bottom
		view.ScrollByMouse(-overshoot)
	}
	view.ExtendSelection(x, y)
	c.session.Redraw()
	if !isRelease {
		return
	}
	if text := view.SelectedText(); text != "" {
		c.copyText(text)
	}
}

func (t mouseTarget) handleWheel(msg tea.MouseMsg) {
	c, p, view := t.client, t.pane, t.client.GetViewport(t.pane)
	rowCounts := map[tea.MouseButton]int{tea.MouseWheelUp: wheelRowCount, tea.MouseWheelDown: -wheelRowCount}
	rowCount := rowCounts[msg.Mouse().Button]
	switch modes := p.Term.InputModes(); {
	case c.ForwardsMouse(p) && !c.mouse.isSelection:
		t.forward(msg)
	case rowCount == 0:
	case p.Kind == panes.Panel:
		c.session.Publish(event.PanelInput{Terminal: c.id, RowCount: rowCount})
	case view.ScrollsProgram() || p.Term.IsAlternateScreen() && !view.IsScrolling():
		if view.ScrollsProgram() || modes.Mouse != input.MouseOff || modes.AlternateScroll {
			x, y := t.getNearestCell(msg)
			scrollProgram(c.session, p, rowCount, x, y)
		}
	default:
		view.ScrollByMouse(rowCount)
		c.session.Redraw()
	}
}

// scrollProgram makes the program in p scroll back by rowCount rows: by wheel
// events at the cell x, y if it takes the mouse, and otherwise, like less, by arrow keys.
func scrollProgram(s *session.Session, p *session.Pane, rowCount, x, y int) {
	modes := p.Term.InputModes()
	wheel, arrow := tea.MouseWheelMsg{Button: tea.MouseWheelUp}, tea.KeyPressMsg{Code: tea.KeyUp}
	if rowCount < 0 {
		rowCount, wheel.Button, arrow.Code = -rowCount, tea.MouseWheelDown, tea.KeyDown
	}
	if modes.Mouse == input.MouseOff {
		s.Write(p, program.SourceUser, bytes.Repeat(input.AppendKey(nil, arrow, modes), rowCount))
	} else {
		notchCount := (rowCount + wheelRowCount - 1) / wheelRowCount
		s.Write(p, program.SourceUser, bytes.Repeat(input.AppendMouse(nil, wheel, x, y, modes), notchCount))
	}
}
