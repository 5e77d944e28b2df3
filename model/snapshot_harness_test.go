package model

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/colorprofile"
	"github.com/charmbracelet/x/exp/teatest/v2"

	"magmux/model/effect"
	"magmux/model/session"
	"magmux/panes/grid"
	"magmux/sockapi/expect"
)

// A snapshotCase is a session's configuration, and the input that it gets before its view is compared.
type snapshotCase struct {
	config session.Config
	play   func(*driver)
}

// checkSnapshots runs each case in a tea.Program, and compares its final view with the case's file in testdata.
// To accept a change, run the test with -update and review the diff.
func checkSnapshots(t *testing.T, cases map[string]snapshotCase) {
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			d := newDriver(t, c.config)
			testProgram := d.runInProgram(t)
			c.play(d)
			if count := len(d.messageLog); count > 0 { // the frame that follows the last message
				d.clock = d.messageLog[count-1].Time
			}
			d.update(effect.FrameDue{})
			expect.NoError(t, testProgram.Quit())
			cols, rows := c.config.Cols, c.config.Rows
			if c.config.Headless { // its size is that of the attached terminal
				cols, rows = d.cols, d.rows
			}
			teatest.RequireEqualOutput(t, formatSnapshot(testProgram.FinalModel(t).View(), cols, rows))
		})
	}
}

// runInProgram moves the model into a running tea.Program. From then on every message of the driver, including
// timers and the results of effects, goes through the program's event loop, which also renders each view.
func (d *driver) runInProgram(t *testing.T) *teatest.TestModel {
	adapter := programAdapter{Model: d.model, effects: make(chan []effect.Effect)}
	testProgram := teatest.NewTestModel(t, adapter, teatest.WithInitialTermSize(d.cols, d.rows),
		teatest.WithProgramOptions(tea.WithColorProfile(colorprofile.TrueColor)))
	t.Cleanup(func() { _ = testProgram.Quit() }) // for a test that fails before it quits the program
	d.dispatch = func(at At) []effect.Effect {
		testProgram.Send(at)
		select {
		case effects := <-adapter.effects:
			return effects
		case <-time.After(time.Minute):
			t.Fatalf("the program did not handle %T: it has quit or panicked", at.Msg)
			return nil
		}
	}
	d.callView = func() tea.View {
		request := make(viewRequest)
		testProgram.Send(request)
		return <-request
	}
	return testProgram
}

// A programAdapter is a tea.Model that passes the effects of each of the driver's messages back to the driver.
type programAdapter struct {
	*Model
	effects chan []effect.Effect
}

// A viewRequest gets the model's view on the program's goroutine.
type viewRequest chan tea.View

func (a programAdapter) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	var cmd tea.Cmd
	switch msg := msg.(type) {
	case At:
		_, cmd = a.Model.Update(msg)
		a.effects <- a.TakeEffects(nil)
	case viewRequest:
		msg <- a.View()
	}
	return a, cmd
}

// formatSnapshot returns the text of a view, then a letter for each cell's style, then a legend of the letters.
func formatSnapshot(view tea.View, cols, rows int) []byte {
	const letters = " abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
	terminal, styles := emulateView(view, cols, rows), []grid.Style{{}}
	var text, marks []byte
	for y := range rows {
		text, marks = append(text, '|'), append(marks, '|')
		for x := range cols {
			shown, style := getCell(terminal, x, y)
			if !slices.Contains(styles, style) {
				styles = append(styles, style)
			}
			text, marks = append(text, shown...), append(marks, letters[slices.Index(styles, style)])
		}
		text, marks = append(text, "|\n"...), append(marks, "|\n"...)
	}
	out := fmt.Appendf(nil, "%s\n%s\n", text, marks)
	for i, style := range styles[1:] {
		out = fmt.Appendf(out, "%c: %s\n", letters[i+1], formatStyle(style))
	}
	if view.Cursor == nil {
		return append(out, "cursor: hidden\n"...)
	}
	return fmt.Appendf(out, "cursor: column %d, row %d\n", view.Cursor.X, view.Cursor.Y)
}

func formatStyle(s grid.Style) string {
	var words []string
	for i, name := range strings.Fields("bold dim italic reverse strike underline") {
		if s.Attrs&(1<<i) != 0 {
			words = append(words, name)
		}
	}
	for i, c := range []grid.Color{s.Fg, s.Bg} {
		prefix := []string{"", "on "}[i]
		if index, ok := c.Index(); ok {
			words = append(words, fmt.Sprintf("%scolour %d", prefix, index))
		} else if r, g, b, ok := c.RGB(); ok {
			words = append(words, fmt.Sprintf("%s#%02x%02x%02x", prefix, r, g, b))
		}
	}
	if s.Link != "" {
		words = append(words, "link "+s.Link)
	}
	return strings.Join(words, " ")
}
