package model

import (
	"strings"
	"testing"

	"github.com/charmbracelet/colorprofile"
	"github.com/charmbracelet/x/ansi"

	"magmux/model/paint"
	"magmux/model/render"
	"magmux/sockapi/expect"
)

// newFramePainter returns a function that paints the model's next frame, and the canvas that it uses.
func newFramePainter(d *driver) (next func() string, canvas *render.Canvas) {
	painter := &paint.Painter{Profile: colorprofile.TrueColor}
	canvas = &render.Canvas{Frame: &painter.Frame}
	next = func() string {
		d.drawFrame(canvas, render.AllPanes)
		return string(painter.Paint())
	}
	next()
	return next, canvas
}

func TestPromptRepaintsOnlyItsRow(t *testing.T) {
	config := newConfig(44, 10, "a", "b")
	config.Settings.Layout = "grid"
	d := newDriver(t, config)
	next, _ := newFramePainter(d)
	d.pressKeys("ctrl+g :")
	expect.Equal(t, "text", ansi.Strip(next()), " COMMAND  :         Tab lists the commands ")
}

func TestFrameIsFloodedOnlyIfEveryChangedPaneOverflows(t *testing.T) {
	d := newDriver(t, newConfig(61, 10, "a", "b"))
	next, canvas := newFramePainter(d)
	for _, c := range []struct {
		first, second int
		flooded       bool
	}{{30, 0, true}, {5, 0, false}, {30, 1, false}, {30, 30, true}, {0, 0, false}} {
		d.printLines(0, c.first)
		d.printLines(1, c.second)
		next()
		if canvas.Flooded != c.flooded {
			t.Errorf("%+v: Flooded is %t", c, canvas.Flooded)
		}
	}
}

func TestNoticeUsesStatusBarWhenItFits(t *testing.T) {
	d := newDriver(t, newConfig(80, 10, "a", "b"))
	before := d.getScreenRows()[:9]
	d.pressKeys("ctrl+g ]")
	expect.Equal(t, "panes", d.getScreenRows()[:9], before)
	expect.Equal(t, "notice", d.getStatusBar(), "* magmux │ 0/2 done │ 2 running │ p0 nothing has been copied")
}

func TestWrappedURLIsLinkedOnBothRows(t *testing.T) {
	const url = "https://example.com/a/path/that/is/too/long/for/one/row"
	d := newDriver(t, newConfig(40, 10, "one"))
	d.printOutput(0, url)
	expect.Equal(t, "links", strings.Count(d.getView().Content, ";"+url+"\a"), 2)
}

func TestControlCharactersFromClientsNeverReachView(t *testing.T) {
	config := newConfig(120, 10, "a", "b")
	config.Commands[0].Label = "la\x1b]2;x\abel"
	d := newDriver(t, config)
	d.sendRequest(`{"type":"status","text":"sta\u001b[2J\u009btus"}`)
	d.sendRequest(`{"type":"overlay","pane":1,"text":"over\u001b[H\rlay"}`)
	for _, expected := range []string{"la]2;xbel", "sta[2Jtus", "over[Hlay"} {
		expect.Equal(t, expected, strings.Contains(d.getScreen(), expected), true)
	}
}
