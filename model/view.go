package model

import (
	tea "charm.land/bubbletea/v2"

	"magmux/model/effect"
	"magmux/model/event"
	"magmux/model/paint"
	"magmux/model/render"
	"magmux/model/ui"
)

// View implements tea.Model. It is ViewClient for the active client, on a new canvas.
func (m *Model) View() tea.View {
	canvas := render.Canvas{Frame: new(paint.Frame)}
	m.newScene(m.clients.Active()).Draw(&canvas, render.AllPanes)
	view := tea.NewView(canvas.String())
	view.AltScreen, view.WindowTitle = true, canvas.Modes.Title
	if canvas.Cursor.Visible {
		view.Cursor = tea.NewCursor(canvas.Cursor.X, canvas.Cursor.Y)
	}
	return view
}

// ViewClient draws the frame of terminal id into canvas, and does not change the model.
// The caller sends effect.FrameDue to Update before it, and the returned messages after it.
func (m *Model) ViewClient(id event.TerminalID, canvas *render.Canvas, scope render.Scope) []effect.RenderFailed {
	return m.newScene(m.clients.Get(id)).Draw(canvas, scope)
}

// IsStale reports whether ViewClient may have anything to draw.
func (m *Model) IsStale(id event.TerminalID, canvas *render.Canvas) bool {
	return m.newScene(m.clients.Get(id)).IsStale(canvas)
}

func (m *Model) newScene(client *ui.Client) render.Scene {
	return render.Scene{Session: m.session, Client: client, Alerts: &m.monitor, Offers: &m.persist, Ledger: &m.ledger}
}
