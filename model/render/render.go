// Package render draws one client's view of the session into a Canvas. It changes nothing but the canvas.
package render

import (
	"image/color"

	"magmux/model/command"
	"magmux/model/effect"
	"magmux/model/paint"
	"magmux/model/saved"
	"magmux/model/session"
	"magmux/model/style"
	"magmux/model/ui"
	"magmux/model/window"
	"magmux/panes"
	"magmux/panes/input"
	"magmux/panes/term"
	"magmux/panes/theme"
	"magmux/sockapi"
	"magmux/statusbar"
)

// Alerts provides the marks of the panes that the user has not looked at.
type Alerts interface {
	GetAlertMark(sockapi.PaneID) panes.Notice
	HasUnseenTurn(sockapi.PaneID) bool
}

// Offers provides the commands that restored panes offer to run.
type Offers interface {
	GetVisibleOffer(*session.Pane) (offer *saved.Command, isPromptLow bool)
}

// Ledger provides the summary for the status bar, and a number that changes with it.
type Ledger interface {
	GetPanelSummary() statusbar.PanelSummary
	Version() uint64
}

// A Scene is everything that a frame is drawn from.
type Scene struct {
	Session *session.Session
	Client  *ui.Client
	Alerts  Alerts
	Offers  Offers
	Ledger  Ledger
}

// A Scope selects the panes whose output a frame shows.
type Scope uint8

const (
	// AllPanes draws everything that has changed.
	AllPanes Scope = iota
	// FocusedPaneOnly leaves out the output of other panes, for the frame that answers a key.
	FocusedPaneOnly
)

// A renderer holds the inputs of one call of Draw.
type renderer struct {
	Scene
	canvas *Canvas
	window *window.Window
	theme  *theme.Theme
	// focused is nil if there is no pane.
	focused *session.Pane
	mode    command.Mode
}

// IsStale reports whether Draw may have anything to draw.
func (s Scene) IsStale(c *Canvas) bool {
	if c.chromeVersion != s.Session.ChromeVersion() || c.ledgerVersion != s.Ledger.Version() {
		return true
	}
	for i, tile := range s.Client.Window().Plan().Tiles {
		if s.Session.FindPane(tile.Pane).Term.Version() != c.tiles[i].version {
			return true
		}
	}
	return false
}

// Draw brings c up to date. It returns a message for each pane whose emulator panicked, for Update to reset it.
func (s Scene) Draw(c *Canvas, scope Scope) (failures []effect.RenderFailed) {
	r := renderer{
		Scene: s, canvas: c, window: s.Client.Window(), theme: s.Client.Theme(),
		focused: s.Client.FocusedPane(), mode: s.Client.Mode(),
	}
	hasChromeChanged := c.chromeVersion != s.Session.ChromeVersion()
	if hasChromeChanged {
		c.chromeVersion, scope = s.Session.ChromeVersion(), AllPanes
		r.drawChrome()
	}
	if hasChromeChanged || c.ledgerVersion != s.Ledger.Version() && scope == AllPanes {
		c.ledgerVersion = s.Ledger.Version()
		r.drawStatusBar()
	}
	failures = r.drawPanes(hasChromeChanged, scope)
	if hasChromeChanged {
		for _, overlay := range c.overlays {
			overlay.draw(c.Frame)
		}
	}
	c.Cursor, c.Modes = r.getCursor(), r.getTerminalModes()
	return failures
}

func (r *renderer) getPane(id sockapi.PaneID) *session.Pane { return r.Session.FindPane(id) }

func (r *renderer) getToneColor(tone panes.Tone) color.Color {
	return style.GetToneColor(r.theme, tone)
}

func (r *renderer) hasDialog() bool { return r.mode >= command.Searching }

// getCursor returns the cursor of a prompt, or else that of the focused pane, which a dialog hides.
func (r *renderer) getCursor() term.Cursor {
	cols, _ := r.window.Size()
	if point := r.canvas.dialogCursor; point != nil && point.X < cols {
		return term.Cursor{Point: *point, Visible: true}
	}
	rect, isShown := r.window.Plan().FindRect(r.window.Focus())
	if !isShown {
		return term.Cursor{}
	}
	view, cursor := r.Client.GetViewport(r.focused), r.focused.Term.VisibleCursor()
	cursor.Visible = cursor.Visible && r.focused.Running() && !view.IsScrolling()
	if x, y, ok := view.SelectionCursor(); ok {
		cursor = term.Cursor{X: x, Y: y, Visible: true}
	}
	cursor.X += rect.X
	cursor.Y += rect.Y
	cursor.Visible = cursor.Visible && rect.Contains(cursor.X, cursor.Y) && !r.hasDialog()
	return cursor
}

// getTerminalModes returns the modes that the visible panes and the bindings need in the user's terminal.
func (r *renderer) getTerminalModes() (modes paint.Modes) {
	for _, tile := range r.window.Plan().Tiles {
		p := r.getPane(tile.Pane)
		requested := p.Term.InputModes()
		modes.MouseMotion = modes.MouseMotion || requested.Mouse == input.MouseMotion && r.Client.ForwardsMouse(p)
		if p == r.focused {
			modes.AppKeypad, modes.KittyFlags, modes.Title = requested.AppKeypad, requested.KittyFlags, p.Term.Title()
		}
	}
	modes.KittyFlags |= r.Client.GetBindingKittyFlags()
	return modes
}
