package model

import (
	"fmt"
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"

	"magmux/model/effect"
	"magmux/panes/theme"
	"magmux/sockapi/expect"
)

func TestOnlyClickOutsideClosesDialog(t *testing.T) {
	for keys, textInside := range map[string]string{
		"o": "Panes ·", "A": "panes of other", "N": "New session", "?": "Keys: once", "x": "y/n", ":": "COMMAND",
		": l s enter": "Sessions", "[ /": "SEARCH",
	} {
		t.Run(keys, func(t *testing.T) {
			d := startAttachedSession(t, 120, 30, theme.Dark())
			d.pressKeys("ctrl+g " + keys)
			d.clickText(textInside)
			expect.Equal(t, "open after a click inside", d.isOnScreen(textInside), true)
			d.update(tea.MouseClickMsg(leftButtonAt(0, 0)))
			expect.Equal(t, "open after a click outside", d.isOnScreen(textInside), false)
			expect.Equal(t, "closed panes", len(findEffects[effect.Terminate](d)), 0)
		})
	}
}

func TestClickSelectsRowAndSecondClickActivatesIt(t *testing.T) {
	for keys, row := range map[string]string{"o": "api-3f9c01ab:1", ": l s enter": "api-3f9c01ab", "A": "codex"} {
		t.Run(keys, func(t *testing.T) {
			d := startAttachedSession(t, 120, 30, theme.Dark())
			d.pressKeys("ctrl+g " + keys)
			d.answerSessionQuery()
			if keys == ": l s enter" {
				d.pressKeys("down")
			}
			d.clickText(row)
			expect.Equal(t, "row of the selection", d.locateText("▌").Y, d.locateText(row).Y)
			d.clickText(row)
			expect.Equal(t, "open after the second click", d.isOnScreen("▌"), false)
			actual := len(findEffects[effect.DetachTerminal](d)) + len(findEffects[effect.Fetch](d))
			expect.Equal(t, "switches and fetches", actual, 1)
		})
	}
}

func TestClickDoesNotScrollList(t *testing.T) {
	d := startAttachedSession(t, 120, 30, theme.Dark())
	d.pressKeys("ctrl+g N")
	var names []string
	for index := range 30 {
		names = append(names, fmt.Sprintf("dir%02d", index))
	}
	d.answerDirectoryRead("", names...)
	expected := d.locateText("dir07/")
	d.clickText("dir07/")
	expect.Equal(t, "the input line", strings.HasSuffix(d.getTextBeforeCursor(), " dir07/"), true)
	expect.Equal(t, "row of the selection", d.locateText("▌").Y, expected.Y)
}

func TestClickAcceptsCompletion(t *testing.T) {
	d := newDriver(t, newConfig(100, 30, "a"))
	d.pressKeys("ctrl+g : r e")
	d.clickText("rename")
	expect.Equal(t, "line", d.getPromptText(), "rename ")
}
