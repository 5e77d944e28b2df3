// Package ui turns the input of the user's terminals into commands and pane input.
// Each terminal has a Client, with its own mode, dialog, theme and viewports.
package ui

import (
	"slices"

	"magmux/model/command"
	"magmux/model/dialog"
	"magmux/model/event"
	"magmux/model/session"
	"magmux/panes/program"
	"magmux/panes/theme"
	"magmux/sockapi"
)

// Clients is the submodel: the list of clients.
type Clients struct {
	session    *session.Session
	paneStates dialog.PaneStates
	// clients is indexed by event.TerminalID. A client stays while no terminal is attached to it.
	clients []*Client
	// active is the client that verbs act on and report.
	active event.TerminalID
	// keymaps follows the session's settings.
	keymaps *command.Keymaps
}

// Init creates the first client, which is attached unless the session is headless.
func (u *Clients) Init(s *session.Session, table *command.Table, paneStates dialog.PaneStates) {
	*u = Clients{session: s, paneStates: paneStates, keymaps: command.NewKeymaps(table, s.Config.Settings)}
	u.clients = append(u.clients, newClient(u, !s.Config.Headless))
}

// Start follows the creation of the first panes.
func (u *Clients) Start() {
	u.Active().showProblems()
	u.Active().colors.start(u.Active())
}

// Get returns the client of a terminal.
func (u *Clients) Get(id event.TerminalID) *Client { return u.clients[id] }

// Active returns the client that verbs act on and report.
func (u *Clients) Active() *Client { return u.Get(u.active) }

// getCaller returns the client that invoked a command, or the active one if the caller is not a terminal.
func (u *Clients) getCaller(c *command.Context) *Client {
	if c.Origin.IsUser() {
		return u.Get(c.Origin.Terminal)
	}
	return u.Active()
}

// Keymaps returns the bindings in effect.
func (u *Clients) Keymaps() *command.Keymaps { return u.keymaps }

// Theme returns the theme of the active client.
func (u *Clients) Theme() theme.Theme { return u.Active().theme }

// IsAttached reports whether any terminal shows the session.
func (u *Clients) IsAttached() bool { return slices.ContainsFunc(u.clients, (*Client).IsAttached) }

// HasUserFocus reports whether the pane id is focused in a terminal whose window is not in the background.
func (u *Clients) HasUserFocus(id sockapi.PaneID) bool {
	return slices.ContainsFunc(u.clients, func(c *Client) bool { return c.Window().Focus() == id && !c.isBlurred })
}

// HandleOutput follows each batch of output, which may have queried a color that is not known yet.
func (u *Clients) HandleOutput(p *session.Pane) { u.Active().colors.queryAwaited(u.Active(), p) }

// HandleEvent implements the root model's subscriber.
func (u *Clients) HandleEvent(e event.Event, p *session.Pane) {
	switch e := e.(type) {
	case event.SettingsChanged:
		u.keymaps = command.NewKeymaps(u.keymaps.Table, u.session.Config.Settings)
	case event.PaneReceived:
		if !p.IsMirror() {
			u.HandleOutput(p)
		}
	case pressForwarded:
		u.session.Write(p, program.SourceUser, e.data)
	case event.TextCopied:
		u.Active().copyText(e.Text)
	}
	for _, c := range u.clients {
		c.handleEvent(e)
	}
}
