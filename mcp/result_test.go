package mcp

import (
	"encoding/json/jsontext"
	"encoding/json/v2"
	"slices"
	"strings"
	"testing"

	"magmux/sockapi"
)

func TestTruncatedFieldsCanBeReadInFull(t *testing.T) {
	type value struct {
		Pane   int
		Screen string
		Turns  []string
	}
	whole := value{Pane: 3, Screen: strings.Repeat("\x01é\"", 9_000)}
	for _, letter := range "abcdefghijklmnopqrstuvwxyz" {
		whole.Turns = append(whole.Turns, strings.Repeat(string(letter), 5_000))
	}
	c := &toolCall{server: &server{}, hasPaneText: true}
	result, err := c.buildResult(whole, false)
	if err != nil {
		t.Fatal(err)
	}
	var cut struct {
		value
		Rest map[string]string
	}
	object := result.StructuredContent.(jsontext.Value)
	err = json.Unmarshal(object, &cut, sockapi.DecodeOptions)
	if err != nil || len(object) > maxResultBytes || cut.Pane != whole.Pane || len(cut.Turns) == 0 {
		t.Fatalf("%d bytes, pane %d, %d turns: %v", len(object), cut.Pane, len(cut.Turns), err)
	}
	rest := func(field string) (all string) {
		for handle := cut.Rest[field]; handle != ""; {
			var text string
			text, handle, err = c.overflow.readPage(handle)
			if err != nil {
				t.Fatal(err)
			}
			all += text
		}
		return all
	}
	if strings.Replace(cut.Screen, truncationMarker, rest("Screen"), 1) != whole.Screen {
		t.Error("the text does not come back whole")
	}
	var earlier []string
	err = json.Unmarshal([]byte(rest("Turns")), &earlier)
	if err != nil || !slices.Equal(append(earlier, cut.Turns...), whole.Turns) {
		t.Error("the list does not come back whole:", err)
	}
}

func TestOverflowEvictsOldestTextFirst(t *testing.T) {
	var o overflowStore
	half := strings.Repeat("x", maxOverflowBytes/2)
	first, second := o.storeText(half), o.storeText(half)
	o.storeText("more")
	if _, _, err := o.readPage(first); err == nil {
		t.Error("the oldest is still there")
	}
	if _, _, err := o.readPage(second); err != nil {
		t.Error(err)
	}
}

func TestProgressNamesTheOnlyPaneWhenNoneWasGiven(t *testing.T) {
	all := []sockapi.PaneState{{Pane: 0, Closed: true}, {Pane: 1, Control: true}, {Pane: 2, State: sockapi.Running}}
	if actual := describeActivity(all, []sockapi.PaneRef{{}}); actual != "pane 2: running" {
		t.Errorf("actual %q", actual)
	}
}
