package model

import (
	"encoding/json/v2"
	"fmt"
	"slices"
	"strings"

	"magmux/model/effect"
	"magmux/model/layout"
	"magmux/sockapi"
	"magmux/sockapi/expect"
)

func findEffects[E effect.Effect](d *driver) (found []E) {
	for _, e := range d.effects {
		if e, ok := e.(E); ok {
			found = append(found, e)
		}
	}
	return found
}

func findLastEffect[E effect.Effect](d *driver) (last E) {
	d.t.Helper()
	found := findEffects[E](d)
	if len(found) == 0 {
		d.t.Fatalf("there is no %T effect", last)
	}
	return found[len(found)-1]
}

func findEvents[E sockapi.Event](d *driver) (found []E) {
	for _, broadcast := range findEffects[effect.Broadcast](d) {
		if e, ok := broadcast.Event.(E); ok {
			found = append(found, e)
		}
	}
	return found
}

// findLastError returns the error of the most recent reply.
func findLastError(d *driver) *sockapi.Error {
	return sockapi.AsError(findLastEffect[effect.Reply](d).Err)
}

// getReplies returns the replies so far to the request with id: each is a result in JSON, or an error code.
func (d *driver) getReplies(id int) (replies []string) {
	for _, reply := range findEffects[effect.Reply](d) {
		if string(reply.Call.ID) != fmt.Sprint(id) {
			continue
		}
		if reply.Err != nil {
			replies = append(replies, string(sockapi.AsError(reply.Err).Code))
			continue
		}
		result, err := json.Marshal(reply.Result, sockapi.EncodeOptions)
		expect.NoError(d.t, err)
		replies = append(replies, string(result))
	}
	return replies
}

// getReply returns the only reply to the request with id, or "" if there is none yet.
func (d *driver) getReply(id int) string { return strings.Join(d.getReplies(id), " and ") }

func decodeReply[R any](t testingT, reply string) (result R) {
	t.Helper()
	if err := json.Unmarshal([]byte(reply), &result); err != nil {
		t.Fatalf("cannot decode the reply %.200q: %v", reply, err)
	}
	return result
}

// getInput returns all the input that was written to the pane's current process.
func (d *driver) getInput(paneID int) (text string) {
	run := d.getRunID(paneID)
	for _, write := range findEffects[effect.Write](d) {
		if write.Run == run {
			text += string(write.Data)
		}
	}
	return text
}

// takeInput returns the input of pane 0, and clears the recorded effects.
func (d *driver) takeInput() string {
	text := d.getInput(0)
	d.effects = nil
	return text
}

func (d *driver) hasEnded() bool { return d.finish != nil }

// describeExit returns the session's exit status and its lines for stderr, or "running".
func (d *driver) describeExit() string {
	if !d.hasEnded() {
		return "running"
	}
	return fmt.Sprint(d.finish.Status, d.finish.Report)
}

func (d *driver) getPaneState(paneID int) sockapi.PaneState {
	d.t.Helper()
	states := d.listPanes()
	index := slices.IndexFunc(states, sockapi.ByID(sockapi.PaneID(paneID)).Matches)
	if index < 0 {
		d.t.Fatalf("pane %d is not listed", paneID)
	}
	return states[index]
}

// getFocusedPaneID returns -1 if no open pane has the focus.
func (d *driver) getFocusedPaneID() int {
	for _, state := range d.listPanes() {
		if !state.Closed && state.Focused != nil && *state.Focused {
			return int(state.Pane)
		}
	}
	return -1
}

// describeSize returns the pane's columns and rows, as in "80 24".
func (d *driver) describeSize(paneID int) string {
	state := d.getPaneState(paneID)
	return fmt.Sprint(state.Cols, state.Rows)
}

func (d *driver) getLayout() sockapi.LayoutResult {
	return decodeReply[sockapi.LayoutResult](d.t, d.callVerb(`{"type":"layout"}`))
}

func (d *driver) getLayoutName() layout.Name { return layout.Name(d.getLayout().Layout) }

// describeSlots returns the pane ids in the layout's order, with the focused one in brackets.
func (d *driver) describeSlots() string {
	var ids []string
	for _, id := range d.getLayout().Slots {
		format := "%d"
		if int(id) == d.getFocusedPaneID() {
			format = "[%d]"
		}
		ids = append(ids, fmt.Sprintf(format, id))
	}
	return strings.Join(ids, " ")
}

func (d *driver) getLedger() sockapi.LedgerResult {
	return decodeReply[sockapi.LedgerResult](d.t, d.callVerb(`{"type":"ledger"}`))
}

// expectContains ends the test unless text contains each of parts.
func expectContains(t testingT, description, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Fatalf("%s does not contain %q:\n%s", description, part, text)
		}
	}
}

func (d *driver) captureText(paneID int) string {
	reply := d.callVerb(fmt.Sprintf(`{"type":"capture","pane":%d}`, paneID))
	return decodeReply[sockapi.CaptureResult](d.t, reply).Text
}

// expectEffects checks that the driver's effects of type E are exactly expected.
func expectEffects[E effect.Effect](d *driver, subject string, expected ...E) {
	d.t.Helper()
	expect.Equal(d.t, subject, findEffects[E](d), expected)
}
