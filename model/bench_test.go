package model

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/charmbracelet/colorprofile"

	"magmux/model/effect"
	"magmux/model/layout"
	"magmux/model/paint"
	"magmux/model/render"
	"magmux/panes/program"
	"magmux/sockapi"
)

// BenchmarkSmallRequests measures Update for small requests in a session of 64 panes.
func BenchmarkSmallRequests(b *testing.B) {
	for _, saves := range []bool{false, true} {
		for name, lines := range map[string][]string{
			"send":         {`{"type":"send","pane":0,"keys":["a"]}`},
			"rename twice": {`{"type":"rename","pane":0,"label":"one"}`, `{"type":"rename","pane":0,"label":"two"}`},
			"open and close": {
				`{"type":"open_pane","argv":["cat"],"label":"extra","focus":true}`,
				`{"type":"close_pane","pane":"extra"}`,
			},
		} {
			b.Run(fmt.Sprint(name, "/saves=", saves), func(b *testing.B) {
				config := newConfig(80, 24, slices.Repeat([]string{"a"}, 64)...)
				config.Settings.Layout = "monocle"
				if saves {
					config.Saving.Path = "/state/work.json"
				}
				benchmarkRequests(b, newDriver(b, config).model, lines)
			})
		}
	}
}

func benchmarkRequests(b *testing.B, m *Model, lines []string) {
	var requests []sockapi.Request
	for _, line := range lines {
		requests = append(requests, sockapi.DecodeRequest([]byte(line)))
	}
	b.ReportAllocs()
	for effects := []effect.Effect(nil); b.Loop(); {
		for _, r := range requests {
			m.Update(r)
			effects = m.TakeEffects(effects[:0])
			for _, e := range effects {
				switch e := e.(type) {
				case effect.Write:
					m.Update(effect.Delivered{Run: e.Run, Source: program.SourceDriver})
				case effect.Spawn:
					m.Update(effect.Started{Run: e.Run, PID: 1})
				}
			}
		}
	}
}

// BenchmarkKeys measures keys that change the screen, each with the resulting frame.
func BenchmarkKeys(b *testing.B) {
	for _, size := range []struct {
		cols, rows, panes int
		layout            layout.Name
	}{
		{80, 24, 1, layout.Split},
		{80, 24, 64, layout.Monocle},
		{400, 120, 12, layout.Grid},
		{400, 120, 64, layout.Grid},
	} {
		for _, c := range []struct{ name, before, steps string }{
			{"prompt", "", "ctrl+g :,esc"}, {"help", "", "ctrl+g ?,q"}, {"page", "ctrl+g [", "pgup,pgdown"},
			{"next", "", "ctrl+g n"}, {"zoom", "", "ctrl+g z"},
		} {
			b.Run(fmt.Sprintf("%s-%dx%d-%dp", c.name, size.cols, size.rows, size.panes), func(b *testing.B) {
				config := newConfig(size.cols, size.rows, slices.Repeat([]string{"make"}, size.panes)...)
				config.Settings.Layout, config.Scrollback = string(size.layout), 1000
				d, painter := newDriver(b, config), paint.Painter{Profile: colorprofile.TrueColor}
				for pane := range size.panes {
					d.printLines(pane, 500)
				}
				d.pressKeys(c.before)
				canvas := render.Canvas{Frame: &painter.Frame}
				for b.ReportAllocs(); b.Loop(); d.messageLog, d.effects = d.messageLog[:0], d.effects[:0] {
					for keys := range strings.SplitSeq(c.steps, ",") {
						d.pressKeys(keys)
						d.drawFrame(&canvas, render.AllPanes)
						painter.Paint()
					}
				}
			})
		}
	}
}

func BenchmarkLayoutChange(b *testing.B) {
	config := newLayoutConfig(layout.Grid, 400, 120, strings.Fields("a b c d e f g h i j k l")...)
	config.Scrollback = 50_000
	d := newDriver(b, config)
	for id := range 12 {
		d.printOutput(id, strings.Repeat("\x1b[32mok\x1b[m "+strings.Repeat("some output ", 12)+"\r\n", 50_000))
	}
	var painter paint.Painter
	canvas := render.Canvas{Frame: &painter.Frame}
	d.pressKeys("ctrl+g esc")
	for n := 0; b.Loop(); n++ {
		d.pressKeys([]string{"t", "g"}[n%2])
		d.drawFrame(&canvas, render.AllPanes)
		painter.Paint()
	}
}

func BenchmarkChrome(b *testing.B) {
	for name, act := range map[string]func(*driver){
		"help":   func(d *driver) { d.pressKeys("ctrl+g ?") },
		"prompt": func(d *driver) { d.pressKeys("ctrl+g : s") },
		"focus":  func(d *driver) { d.pressKeys("ctrl+g n") },
		"send":   func(d *driver) { d.sendRequest(`{"type":"send","pane":0,"keys":["a"]}`) },
	} {
		b.Run(name, func(b *testing.B) {
			d := newDriver(b, newLayoutConfig(layout.Grid, 400, 120, slices.Repeat([]string{"a"}, 64)...))
			var painter paint.Painter
			canvas := render.Canvas{Frame: &painter.Frame}
			for b.Loop() {
				act(d)
				d.drawFrame(&canvas, render.AllPanes)
				painter.Paint()
				d.messageLog, d.effects = nil, nil
			}
		})
	}
}
