package ui

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"magmux/model/command"
	"magmux/model/dialog"
	"magmux/model/event"
	"magmux/model/session"
	"magmux/panes"
	"magmux/panes/viewport"
)

// A scrollTarget is the focused pane and its viewport, with the argument of the key that was pressed.
type scrollTarget struct {
	*viewport.Viewport
	client *Client
	pane   *session.Pane
	text   string
}

// newScrollHandler returns a handler for the focused pane. The control panel scrolls by its own keys instead.
func (u *Clients) newScrollHandler(handle func(scrollTarget) error) command.Handler {
	return u.newHandler(func(client *Client, c *command.Context) error {
		switch p := client.FocusedPane(); {
		case p == nil:
		case client.isPanelFocused():
			client.keyboard.isNormalMode = false
			c.Session.Publish(event.PanelInput{Terminal: client.id, Key: "pgup"})
		default:
			return handle(scrollTarget{client.GetViewport(p), client, p, c.Text})
		}
		return nil
	})
}

// newViewportHandler is newScrollHandler for a change that cannot fail.
func (u *Clients) newViewportHandler(change func(scrollTarget)) command.Handler {
	return u.newScrollHandler(func(t scrollTarget) error {
		change(t)
		return nil
	})
}

func (u *Clients) listScrollCommands() []command.Command {
	// The argument "1" scrolls back, and "-1" forward, by getStep of the pane's height.
	scrollBy := func(getStep func(rows int) int) command.Handler {
		return u.newViewportHandler(func(t scrollTarget) {
			_, rows := t.pane.Term.Size()
			direction, _ := strconv.Atoi(t.text)
			t.scrollBack(direction * getStep(rows))
		})
	}
	selectShape := func(shape viewport.Shape) command.Handler {
		return u.newViewportHandler(func(t scrollTarget) { t.Select(shape) })
	}
	return append(setSection(command.ScrollSection, []command.Command{
		{
			Name: "leave", Keys: "q enter esc", Hint: "leave", Help: "Leave",
			Handler: u.newViewportHandler(scrollTarget.LeaveScroll),
		},
		{
			Name: "line", Keys: "k=1 j=-1 up=1 down=-1", Hint: "up", Help: "A line up, down",
			Handler: scrollBy(func(int) int { return 1 }),
		},
		{
			Name: "half page", Keys: "u=1 d=-1 ctrl+u=1 ctrl+d=-1", Help: "Half a page",
			Handler: scrollBy(func(rows int) int { return max(1, rows/2) }),
		},
		{
			Name: "page", Keys: "b=1 space=-1 pgup=1 pgdown=-1 ctrl+b=1 ctrl+f=-1", Help: "A page",
			Handler: scrollBy(func(rows int) int { return rows }),
		},
		{
			Name: "end", Keys: "g=1 G=-1 home=1 end=-1", Hint: "oldest", Help: "The oldest line, the live screen",
			Handler: u.newViewportHandler(scrollTarget.scrollToEnd),
		},
		{
			Name: "search", Keys: "/=/ ?=?", Hint: "search", Help: "Search down, up",
			Handler: u.newViewportHandler(scrollTarget.openSearch),
		},
		{
			Name: "search again", Keys: "n N=back", Help: "The next match, the previous one",
			Handler: u.newScrollHandler(scrollTarget.repeatSearch),
		},
		{
			Name: "characters", Keys: "v", Hint: "select", Help: "Select, or release the anchor",
			Handler: selectShape(viewport.Characters),
		},
		{Name: "lines", Keys: "V", Help: "Select lines", Handler: selectShape(viewport.Lines)},
		{Name: "block", Keys: "ctrl+v", Help: "Select a block", Handler: selectShape(viewport.Block)},
		{
			Name: "program scrolling", Keys: "tab", Help: "Scroll the program, or the history",
			Handler: u.newScrollHandler(scrollTarget.toggleProgramScrolling),
		},
	}), setSection(command.TextSection, []command.Command{
		{
			Name: "enter_scrollback", Words: "scroll", Keys: "s", Help: "Scroll, search and copy", Position: 1,
			Handler: u.newViewportHandler(scrollTarget.EnterScroll),
		},
		{
			Name: "scroll_page", Keys: "[", Hint: "scroll", Help: "Scroll mode, one page back", Position: 2,
			Handler: u.newViewportHandler(scrollTarget.enterOnePageBack),
		},
	})...)
}

func (u *Clients) listSelectCommands() []command.Command {
	// The keys get the motions in order, starting over when those run out.
	newMotionCommand := func(keys, help string, motions ...viewport.Motion) command.Command {
		names := strings.Fields(keys)
		bindings := make([]string, len(names))
		for i, name := range names {
			bindings[i] = name + "=" + name
		}
		handler := u.newViewportHandler(func(t scrollTarget) {
			t.Move(motions[slices.Index(names, t.text)%len(motions)])
		})
		return command.Command{Name: help, Help: help, Keys: strings.Join(bindings, " "), Handler: handler}
	}
	return setSection(command.SelectSection, []command.Command{
		{
			Name: "yank", Keys: "y enter", Hint: "copy", Help: "Copy, and leave",
			Handler: u.newScrollHandler(scrollTarget.copySelection),
		},
		{
			Name: "deselect", Keys: "esc q", Hint: "cancel", Help: "Back to scroll mode",
			Handler: u.newViewportHandler(scrollTarget.ClearSelection),
		},
		newMotionCommand("h j k l left down up right", "Left, down, up, right",
			viewport.Left, viewport.Down, viewport.Up, viewport.Right),
		newMotionCommand("w e b", "Next word, its end, previous word",
			viewport.NextWord, viewport.WordEnd, viewport.PreviousWord),
		newMotionCommand("0 ^ $", "The line's start, first text, end",
			viewport.LineStart, viewport.FirstNonBlank, viewport.LineEnd),
		newMotionCommand("H M L", "The view's top, middle, bottom",
			viewport.ViewTop, viewport.ViewMiddle, viewport.ViewBottom),
		newMotionCommand("u d ctrl+u ctrl+d", "Half a page", viewport.HalfPageUp, viewport.HalfPageDown),
		newMotionCommand("ctrl+b ctrl+f pgup pgdown", "A page", viewport.PageUp, viewport.PageDown),
		newMotionCommand("g G home end", "The oldest line, the newest", viewport.Top, viewport.Bottom),
	})
}

func setSection(section command.Section, commands []command.Command) []command.Command {
	for i := range commands {
		commands[i].Section = section
	}
	return commands
}

func (t scrollTarget) scrollBack(rowCount int) {
	if t.ScrollsProgram() {
		cols, rows := t.pane.Term.Size()
		scrollProgram(t.client.session, t.pane, rowCount, cols/2, rows/2)
	} else {
		t.ScrollBy(rowCount)
	}
}

func (t scrollTarget) enterOnePageBack() {
	_, rows := t.pane.Term.Size()
	t.EnterScroll()
	t.scrollBack(rows)
}

// scrollToEnd always scrolls the history, because the start of a program's own content is unknown.
func (t scrollTarget) scrollToEnd() {
	if t.ScrollsProgram() {
		t.ToggleProgramScrolling()
	}
	if t.text == "1" {
		t.ScrollTo(math.MaxInt)
	} else {
		t.ScrollTo(0)
	}
}

func (t scrollTarget) toggleProgramScrolling() error {
	if !t.ToggleProgramScrolling() {
		return errors.New("this program does not scroll by itself")
	}
	return nil
}

func (t scrollTarget) openSearch() {
	t.client.openDialog(dialog.NewSearch(t.pane.ID, t.Viewport, t.text))
}

func (t scrollTarget) repeatSearch() error {
	if t.Query() == "" {
		return errors.New("no previous search: press / to search")
	}
	if !t.SearchAgain(t.text == "back") {
		return dialog.NewNoMatchError(t.Query())
	}
	return nil
}

func (t scrollTarget) copySelection() error {
	text := t.SelectedText()
	if text == "" {
		return errors.New("nothing is selected: press v to select")
	}
	t.client.copyText(text)
	t.Reset()
	t.client.showNotice(panes.Success, fmt.Sprintf("copied %d characters", utf8.RuneCountInString(text)))
	return nil
}
