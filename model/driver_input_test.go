package model

import (
	"fmt"
	"strings"

	tea "charm.land/bubbletea/v2"

	"magmux/model/effect"
	"magmux/panes/input"
	"magmux/panes/theme"
	"magmux/sockapi"
	"magmux/sockapi/expect"
)

func (d *driver) printOutput(paneID int, text string) {
	d.update(effect.Output{Run: d.getRunID(paneID), Data: []byte(text)})
}

// printLines prints "line 1" to "line count", and leaves the cursor on the next row.
func (d *driver) printLines(paneID, count int) {
	for n := range count {
		d.printOutput(paneID, fmt.Sprintf("line %d\r\n", n+1))
	}
}

func (d *driver) exitProcess(paneID, status int) {
	d.update(effect.Exited{Run: d.getRunID(paneID), Status: status})
}

func (d *driver) resizeTerminal(cols, rows int) {
	d.update(tea.WindowSizeMsg{Width: cols, Height: rows})
}

// pressKeys presses keys on the user's terminal. Each sequence has key names, as for send, separated by spaces.
func (d *driver) pressKeys(sequences ...string) {
	d.t.Helper()
	for _, sequence := range sequences {
		for name := range strings.FieldsSeq(sequence) {
			key, err := input.ParseKey(name)
			expect.NoError(d.t, err)
			d.update(key)
		}
	}
}

// typeText presses a key for each character of text.
func (d *driver) typeText(text string) {
	for _, r := range text {
		d.pressKeys(strings.Replace(string(r), " ", "space", 1))
	}
}

func (d *driver) enterLine(line string) {
	d.typeText(line)
	d.pressKeys("enter")
}

// runCommand enters line at the command prompt.
func (d *driver) runCommand(line string) {
	d.pressKeys(d.config.Settings.Prefix, ":")
	d.enterLine(line)
}

// feedInput decodes bytes as input from the user's terminal, and delivers the resulting messages.
func (d *driver) feedInput(bytes string) {
	var decoder input.Decoder
	d.update(decoder.Feed([]byte(bytes))...)
	d.update(decoder.Flush()...)
}

func leftButtonAt(x, y int) tea.Mouse { return tea.Mouse{X: x, Y: y, Button: tea.MouseLeft} }

func wheelUpAt(x, y int) tea.Msg { return tea.MouseWheelMsg{X: x, Y: y, Button: tea.MouseWheelUp} }

// dragMouse presses the left button at one cell, and releases it at another.
func (d *driver) dragMouse(fromX, fromY, toX, toY int) {
	from, to := leftButtonAt(fromX, fromY), leftButtonAt(toX, toY)
	d.update(tea.MouseClickMsg(from), tea.MouseMotionMsg(to), tea.MouseReleaseMsg(to))
}

// clickText clicks the first occurrence of text on the screen.
func (d *driver) clickText(text string) {
	d.t.Helper()
	position := d.locateText(text)
	d.update(tea.MouseClickMsg(position), tea.MouseReleaseMsg(position))
}

// sendRequest sends line, a request as on the socket, and returns the id that it assigns to the request.
func (d *driver) sendRequest(line string) int { return d.sendRequestFrom(0, line) }

// sendRequestFrom is sendRequest for a client whose process id is pid.
func (d *driver) sendRequestFrom(pid int, line string) int {
	d.requestCount++
	request := sockapi.DecodeRequest([]byte(line))
	request.ID = fmt.Append(nil, d.requestCount)
	request.PID = pid
	d.update(request)
	return d.requestCount
}

// callVerb sends a request, and returns its reply as getReply does.
func (d *driver) callVerb(line string) string { return d.getReply(d.sendRequest(line)) }

// attachTerminal attaches a terminal with the given theme and size.
func (d *driver) attachTerminal(palette theme.Theme, cols, rows int) {
	d.update(effect.TerminalAttached{Args: &sockapi.AttachArgs{}, Theme: palette, Cols: cols, Rows: rows})
}
