package ui

import (
	"cmp"
	"image/color"
	"maps"
	"slices"
	"time"

	tea "charm.land/bubbletea/v2"
	uv "github.com/charmbracelet/ultraviolet"

	"magmux/model/effect"
	"magmux/model/session"
	"magmux/panes/input"
	"magmux/panes/term"
	"magmux/panes/theme"
)

// colorQueryTimeout is how long a program's color query waits for an unresponsive terminal.
const colorQueryTimeout = 500 * time.Millisecond

// terminalColors tracks the colors of one terminal, and publishes them to the session.
type terminalColors struct {
	// fallback provides the foreground and the background if the terminal does not.
	fallback theme.Theme
	// answers has the terminal's colors, and nil for a slot that was queried and not answered.
	answers map[term.ColorSlot]color.Color
	// setsTheme is set if no theme was chosen, so that the theme follows the terminal.
	setsTheme bool
	// published is what the session was last given.
	published term.Colors

	// slots are those of the latest query, and isQuerying is set until that is answered or times out.
	slots      []term.ColorSlot
	isQuerying bool
	// openQueryCount counts the queries whose device attributes have not arrived.
	openQueryCount int
	// isUnresponsive is set if the terminal has sent no answer since a query timed out.
	isUnresponsive bool
	// hasChangedDuringQuery is set if the answers to the latest query may predate a change of color scheme.
	hasChangedDuringQuery bool
}

func (t *terminalColors) init(s *session.Session) {
	config := &s.Config
	*t = terminalColors{fallback: config.Theme, setsTheme: config.Probing, answers: map[term.ColorSlot]color.Color{}}
	if !config.Probing {
		t.published = t.resolve(!config.Headless || config.Persistent)
		s.SetColors(t.published, false)
	}
}

// start sets the first timeout. A session that attach started waits as long for its terminal to arrive.
func (t *terminalColors) start(c *Client) {
	if config := &c.session.Config; config.Probing {
		t.beginQuery(c, effect.InitialColorQuery())
	} else if config.Persistent {
		t.isQuerying = true
		c.setTimer(colorQueryTimeout, colorQueryExpired)
	}
}

// attachTerminal drops the previous terminal's colors. With isProbed, the event loop has sent the initial query.
func (t *terminalColors) attachTerminal(c *Client, fallback theme.Theme, isProbed bool) {
	answers := map[term.ColorSlot]color.Color{}
	*t = terminalColors{fallback: fallback, answers: answers, setsTheme: isProbed, published: t.published}
	c.theme = fallback
	if isProbed {
		c.session.InvalidateColors()
		t.beginQuery(c, effect.InitialColorQuery())
	} else {
		t.finishQuery(c)
	}
}

// detachTerminal keeps the known colors, and answers the queries that wait for others.
func (t *terminalColors) detachTerminal(c *Client) {
	t.openQueryCount, t.hasChangedDuringQuery = 0, false
	t.finishQuery(c)
}

// handleReport handles the terminal's messages about colors, and ignores any other msg.
func (t *terminalColors) handleReport(c *Client, msg tea.Msg) {
	switch msg := msg.(type) {
	case tea.ForegroundColorMsg:
		t.recordAnswer(c, term.ForegroundSlot, msg.Color)
	case tea.BackgroundColorMsg:
		t.recordAnswer(c, term.BackgroundSlot, msg.Color)
	case tea.CursorColorMsg:
		t.recordAnswer(c, term.CursorSlot, msg.Color)
	case input.PaletteColorMsg:
		t.recordAnswer(c, term.ColorSlot(msg.Index), msg.Color)
	case uv.PrimaryDeviceAttributesEvent:
		t.closeQuery(c)
	case input.ColorSchemeMsg:
		t.fallback = theme.ForBackground(msg.Dark)
		c.session.InvalidateColors()
		t.hasChangedDuringQuery = t.isQuerying
		if !t.isQuerying {
			t.queryAll(c)
		}
	}
}

func (t *terminalColors) recordAnswer(c *Client, slot term.ColorSlot, answer color.Color) {
	if t.openQueryCount == 0 {
		return
	}
	t.answers[slot], t.isUnresponsive = answer, false
	if slot == t.slots[len(t.slots)-1] {
		t.finishQuery(c)
	}
}

// closeQuery handles the device attributes that end a query.
func (t *terminalColors) closeQuery(c *Client) {
	if t.openQueryCount == 0 {
		return
	}
	t.openQueryCount--
	t.isUnresponsive = false
	if t.openQueryCount > 0 {
		return
	}
	for _, slot := range t.slots {
		if _, isAnswered := t.answers[slot]; !isAnswered {
			t.answers[slot] = nil
		}
	}
	t.finishQuery(c)
}

func (t *terminalColors) handleTimeout(c *Client) {
	t.isUnresponsive = true
	t.finishQuery(c)
}

// queryAll queries every color that has been queried before.
func (t *terminalColors) queryAll(c *Client) {
	delete(t.answers, term.ForegroundSlot)
	delete(t.answers, term.BackgroundSlot)
	t.hasChangedDuringQuery = false
	t.sendQuery(c, append(slices.Sorted(maps.Keys(t.answers)), effect.InitialColorQuery().Slots...))
}

// queryAwaited queries the colors that the program in p is waiting for, unless a query is pending.
func (t *terminalColors) queryAwaited(c *Client, p *session.Pane) {
	if t.isQuerying {
		return
	}
	if slots := p.Term.ListAwaitedColors(); len(slots) > 0 {
		t.sendQuery(c, slots)
	}
}

func (t *terminalColors) sendQuery(c *Client, slots []term.ColorSlot) {
	query := effect.QueryColors{Slots: slots}
	c.session.Emit(query)
	t.beginQuery(c, query)
}

func (t *terminalColors) beginQuery(c *Client, query effect.QueryColors) {
	t.slots, t.isQuerying = query.Slots, true
	t.openQueryCount++
	c.setTimer(colorQueryTimeout, colorQueryExpired)
}

// finishQuery gives the colors to the theme and the session.
func (t *terminalColors) finishQuery(c *Client) {
	if t.hasChangedDuringQuery {
		t.queryAll(c)
		return
	}
	t.isQuerying = false
	c.stopTimer(colorQueryExpired)
	previous := t.published
	t.published = t.resolve(c.isAttached && !t.isUnresponsive)
	if t.setsTheme && c.theme.Dark != t.published.IsDark {
		c.theme = theme.ForBackground(t.published.IsDark)
		c.session.Redraw()
	}
	c.session.SetColors(t.published, hasColorChanged(previous, t.published))
	for _, p := range c.session.OpenPanes() {
		if !p.IsMirror() {
			t.queryAwaited(c, p)
		}
	}
}

// resolve returns the colors for the emulators. With canQuery, their queries for other palette entries wait.
func (t *terminalColors) resolve(canQuery bool) term.Colors {
	colors := term.Colors{
		Foreground: cmp.Or(t.answers[term.ForegroundSlot], t.fallback.Foreground),
		Background: cmp.Or(t.answers[term.BackgroundSlot], t.fallback.Background),
		Palette:    maps.Clone(t.answers), AwaitsPalette: canQuery,
	}
	delete(colors.Palette, term.ForegroundSlot)
	delete(colors.Palette, term.BackgroundSlot)
	colors.IsDark = tea.BackgroundColorMsg{Color: colors.Background}.IsDark()
	return colors
}

// hasColorChanged reports whether a color that a program may have been given differs in current.
func hasColorChanged(previous, current term.Colors) bool {
	for slot, value := range previous.Palette {
		if current.Palette[slot] != value {
			return true
		}
	}
	wasKnown := previous.Background != nil
	return wasKnown && (previous.Foreground != current.Foreground || previous.Background != current.Background)
}
