package command

import (
	"cmp"
	"fmt"
	"slices"

	"magmux/model/layout"
	"magmux/model/session"
	"magmux/sockapi"
)

func listFocusCommands() []Command {
	direction := Argument{Usage: "DIRECTION", Choices: []string{"left", "down", "up", "right"}}
	return []Command{
		{Target: AnyPane, Handler: Serve(sockapi.Focus, handleFocus)},
		{
			Name: "focus_direction", Keys: "h=left j=down k=up l=right left=left down=down up=up right=right",
			Argument: direction, Help: "Focus left, down, up, right",
			Section: FocusSection, Position: 1, Handler: Do(focusNeighbor),
		},
		{
			Name: "move_direction", Keys: "H=left J=down K=up L=right",
			Argument: direction, Help: "Swap with that neighbour",
			Section: FocusSection, Position: 2, Handler: Do(swapWithNeighbor),
		},
		{
			Name: "focus_slot", Keys: "1=1 2=2 3=3 4=4 5=5 6=6 7=7 8=8 9=9", Help: "Focus by slot",
			Argument: Argument{Usage: "SLOT", Check: CheckWith(parseSlot)},
			Section:  FocusSection, Position: 3, Handler: Do(focusSlot),
		},
		{
			Name: "focus_next", Words: "next", Keys: "n", PrefixKeys: "tab", Hint: "next", Help: "The next pane",
			Section: FocusSection, Position: 4, Handler: newFocusByOffsetHandler(1),
		},
		{
			Name: "focus_prev", Words: "prev", Help: "The previous pane",
			Section: FocusSection, Position: 5, Handler: newFocusByOffsetHandler(-1),
		},
		{
			Name: "focus_last", Words: "last", Keys: "a", Help: "The pane you were in last",
			Section: FocusSection, Position: 6, Handler: Do(focusLast),
		},
	}
}

func handleFocus(c *Context, _ *sockapi.PaneArgs) (*sockapi.FocusResult, error) {
	s := c.Session
	if err := cmp.Or(s.CheckShown(c.Pane), s.CheckFocusMovable(c.Origin)); err != nil {
		return nil, err
	}
	s.SetFocus(c.Pane.ID)
	return &sockapi.FocusResult{Pane: c.Pane.ID, Focused: true}, nil
}

func focusNeighbor(c *Context) error {
	if id := c.Session.Window().FindNeighbor(layout.Direction(c.Text)); id != sockapi.NoPane {
		c.Session.SetFocus(id)
	}
	return nil
}

func swapWithNeighbor(c *Context) error {
	w := c.Session.Window()
	neighbor := w.FindNeighbor(layout.Direction(c.Text))
	if w.GetSlotNumber(neighbor) > 0 && w.GetSlotNumber(w.Focus()) > 0 {
		w.Swap(w.Focus(), neighbor)
		c.Session.Rearrange()
	}
	return nil
}

func parseSlot(text string) (int, error) { return parseNumber("a slot", text, 1, session.MaxPanes) }

func focusSlot(c *Context) error {
	slots := c.Session.Window().Slots()
	number, err := parseSlot(c.Text)
	if err != nil || number > len(slots) {
		return fmt.Errorf("no pane is in slot %s", c.Text)
	}
	c.Session.SetFocus(slots[number-1])
	return nil
}

func newFocusByOffsetHandler(offset int) Handler {
	return Do(func(c *Context) error {
		c.Session.SetFocus(c.Session.Window().FindByOffset(offset))
		return nil
	})
}

func focusLast(c *Context) error {
	w := c.Session.Window()
	others := slices.DeleteFunc(w.Tree().Panes(), func(id sockapi.PaneID) bool { return id == w.Focus() })
	if id := w.FindLastFocused(others); id != sockapi.NoPane {
		c.Session.SetFocus(id)
	}
	return nil
}
