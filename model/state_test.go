package model

import (
	"reflect"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"magmux/model/command"
	"magmux/model/effect"
	"magmux/panes/agent"
	"magmux/panes/term"
	"magmux/panes/theme"
	"magmux/sockapi"
	"magmux/sockapi/expect"
)

// statelessTypes are immutable tables and scratch space, which a serialized session would not include.
var statelessTypes = []reflect.Type{
	reflect.TypeFor[command.Table](), reflect.TypeFor[sockapi.VerbInfo](), reflect.TypeFor[agent.Adapter](),
	reflect.TypeFor[term.Parser](), reflect.TypeFor[time.Time](),
}

// findUnserializable returns the path to a function or a channel that is reachable from value, or "".
func findUnserializable(value reflect.Value, visited map[reflect.Value]bool) string {
	if !value.IsValid() || slices.Contains(statelessTypes, value.Type()) {
		return ""
	}
	var children []reflect.Value
	switch value.Kind() {
	case reflect.Func, reflect.Chan:
		if !value.IsNil() {
			return value.Type().String()
		}
	case reflect.Pointer, reflect.Interface:
		if !visited[value.Elem()] {
			visited[value.Elem()] = true
			children = append(children, value.Elem())
		}
	case reflect.Struct:
		for _, field := range value.Fields() {
			children = append(children, field)
		}
	case reflect.Slice, reflect.Array, reflect.Map:
		for _, element := range value.Seq2() {
			children = append(children, element)
		}
	}
	for _, child := range children {
		if path := findUnserializable(child, visited); path != "" {
			return value.Type().String() + " > " + path
		}
	}
	return ""
}

func TestStateHasNoClosures(t *testing.T) {
	checkState := func(t testingT, d *driver) {
		if path := findUnserializable(reflect.ValueOf(d.model), map[reflect.Value]bool{}); path != "" {
			t.Fatalf("the model cannot be serialized: %s", path)
		}
	}
	for _, keys := range []string{"x", ": l a", "?", "o", "A", "N a", ": l s enter", "[ / a", "c", "~"} {
		d := startAttachedSession(t, 80, 24, theme.Dark())
		d.holdResults = true
		d.sendRequest(`{"type":"run","pane":0,"text":"true"}`)
		d.sendRequest(`{"type":"wait","pane":0,"until":"text","pattern":"a.*b"}`)
		d.pressKeys("ctrl+g " + keys)
		checkState(t, d)
	}
	rapid.Check(t, func(t *rapid.T) {
		d := drawSession(t)
		for range 30 {
			applyRandomStep(t, d)
		}
		checkState(t, d)
	})
}

func TestViewDoesNotChangeModel(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		d := drawSession(t)
		for range 15 {
			applyRandomStep(t, d)
		}
		expected := d.getView()
		m, err := New(d.config)
		expect.NoError(t, err)
		var effects []effect.Effect
		for _, at := range d.messageLog {
			m.View()
			m.Update(at)
			effects = m.TakeEffects(effects)
		}
		expect.Equal(t, "the effects with a frame before each message", effects, d.effects)
		expect.Equal(t, "the last frame", m.View(), expected)
	})
}
