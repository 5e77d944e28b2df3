package ui

import (
	"fmt"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"

	"magmux/model/command"
	"magmux/model/dialog"
	"magmux/model/effect"
	"magmux/model/event"
	"magmux/model/session"
	"magmux/model/window"
	"magmux/panes"
	"magmux/panes/input"
	"magmux/panes/theme"
	"magmux/panes/viewport"
	"magmux/sockapi/sanitize"
	"magmux/statusbar"
)

const (
	// A notice stays for noticeDuration, and noticeDurationPerByte longer for each byte of its text.
	noticeDuration        = 2 * time.Second
	noticeDurationPerByte = 25 * time.Millisecond
	maxNoticeWidth        = 300
)

// A Client is the state of one terminal.
type Client struct {
	owner   *Clients
	session *session.Session
	id      event.TerminalID
	// windowIndex selects the window that the terminal shows.
	windowIndex int

	isAttached bool
	// isBlurred is set while the terminal's window is in the background.
	isBlurred bool
	resizedAt time.Time
	theme     theme.Theme
	colors    terminalColors
	notice    panes.Notice

	keyboard  keyboard
	mouse     mouseDrag
	heldInput heldInput
	workGuard workGuard
	// dialog, if set, gets every key except the prefix.
	dialog dialog.Dialog

	// isSyncOn copies the user's input to every pane.
	isSyncOn   bool
	copiedText string
	// promptHistory has the lines that were entered at the prompt, oldest first.
	promptHistory []string
	// recentKeys has the labels of the last keys that magmux acted on, if showsKeys is set. Typed text is never in it.
	showsKeys  bool
	recentKeys []string
}

func newClient(owner *Clients, isAttached bool) *Client {
	s := owner.session
	c := &Client{
		owner: owner, session: s, id: s.AddTerminal(), isAttached: isAttached,
		theme: s.Config.Theme, showsKeys: s.Config.Settings.ShowKeys,
	}
	c.colors.init(s)
	return c
}

// IsAttached reports whether a terminal is attached to the client.
func (c *Client) IsAttached() bool { return c.isAttached }

// Window returns the window that the terminal shows.
func (c *Client) Window() *window.Window { return c.session.GetWindow(c.windowIndex) }

// FocusedPane returns the pane that gets the terminal's keys, or nil.
func (c *Client) FocusedPane() *session.Pane { return c.session.FindPane(c.Window().Focus()) }

// GetViewport returns the terminal's scroll position and selection in p.
func (c *Client) GetViewport(p *session.Pane) *viewport.Viewport { return p.Viewport(int(c.id)) }

// Theme returns the terminal's theme.
func (c *Client) Theme() *theme.Theme { return &c.theme }

// Keymaps returns the bindings in effect.
func (c *Client) Keymaps() *command.Keymaps { return c.owner.keymaps }

// Notice returns the message that is being shown, if any.
func (c *Client) Notice() panes.Notice { return c.notice }

// FormatRecentKeys returns the text of the key display, which is empty unless that is on.
func (c *Client) FormatRecentKeys() string { return strings.Join(c.recentKeys, " ") }

func (c *Client) origin() event.Origin { return event.FromTerminal(c.id) }

// invoke runs a command for the terminal, once the current handler has returned.
func (c *Client) invoke(invocation command.Invocation) {
	invocation.Origin = c.origin()
	c.session.Publish(invocation)
}

// A Timer is the message of one of a client's timers.
type Timer struct {
	Terminal event.TerminalID
	kind     timerKind
}

type timerKind uint8

const (
	noticeExpired timerKind = iota
	recentKeysExpired
	inputHoldExpired
	inspectionExpired
	colorQueryExpired
)

func (c *Client) setTimer(delay time.Duration, kind timerKind) {
	c.session.SetTimer(delay, Timer{c.id, kind})
}

func (c *Client) stopTimer(kind timerKind) { c.session.StopTimer(Timer{c.id, kind}) }

// Update handles the terminal's input and reports, the client's timers, and the results of its effects.
func (c *Client) Update(msg tea.Msg) {
	if p := c.FocusedPane(); p != nil {
		defer c.session.RecoverPane(p)
	}
	switch msg := msg.(type) {
	case tea.KeyMsg, tea.PasteMsg, input.RawMsg:
		c.handleInput(msg)
	case tea.MouseMsg:
		c.handleMouse(msg)
	case input.PasteTooLargeMsg:
		c.showNotice(panes.Failure, fmt.Sprintf("paste refused: over %d MiB", input.MaxPasteSize>>20))
	case tea.FocusMsg:
		c.setBlurred(false)
	case tea.BlurMsg:
		c.setBlurred(true)
	case tea.WindowSizeMsg:
		c.resize(msg.Width, msg.Height)
	case effect.TerminalAttached:
		c.handleAttached(msg)
	case effect.TerminalDisconnected:
		c.handleDetached()
	case effect.SessionsQueried, effect.DirectoryRead:
		c.updateDialog(msg)
	case effect.TaskCompleted:
		if msg.Failed {
			c.showNotice(panes.Failure, msg.Text)
		} else {
			c.showNotice(panes.Success, msg.Text)
		}
	case Timer:
		c.handleTimer(msg.kind)
	default:
		c.colors.handleReport(c, msg)
	}
}

func (c *Client) handleTimer(kind timerKind) {
	switch kind {
	case noticeExpired:
		c.notice = panes.Notice{}
		c.session.Redraw()
	case recentKeysExpired:
		c.recentKeys = nil
		c.session.Redraw()
	case inputHoldExpired:
		c.releaseInput(true)
	case inspectionExpired:
		c.workGuard.finish(c)
	case colorQueryExpired:
		c.colors.handleTimeout(c)
	}
}

func (c *Client) handleEvent(e event.Event) {
	isOwn := func(origin event.Origin) bool { return origin.IsUser() && origin.Terminal == c.id }
	switch e := e.(type) {
	case event.Notice:
		c.showNotice(e.Tone, e.Text)
	case event.Replied:
		if isOwn(e.Origin) {
			c.showError(e.Err)
		}
	case command.ConfirmationRequested:
		if isOwn(e.Invocation.Origin) {
			c.openDialog(dialog.NewConfirmation(e.Question, e.Invocation))
		}
	case event.OpenQueued:
		if isOwn(e.Origin) {
			c.holdInput()
		}
	case event.OpenFinished:
		if isOwn(e.Origin) {
			c.releaseInput(e.Err == nil)
		}
	case inputResumed:
		if e.terminal == c.id {
			c.releaseInput(c.isAttached)
		}
	case inputReplayed:
		if e.terminal == c.id && !c.session.IsEnding() {
			c.Update(e.msg)
		}
	case event.InspectionFinished:
		c.workGuard.markInspected(c, e.Run)
	case event.FocusChanged:
		if !c.isBlurred {
			c.reportFocus(e.From, false)
			c.reportFocus(e.To, true)
		}
	case event.LayoutChanged:
		if !c.Window().Shows(c.mouse.pane) {
			c.mouse = mouseDrag{}
		}
	case event.SettingsChanged:
		c.showsKeys = session.MergeSetting(e.Previous.ShowKeys, c.session.Config.Settings.ShowKeys, c.showsKeys)
		c.showNotice(panes.Success, "configuration reloaded")
		c.showProblems()
	}
}

// showNotice shows text briefly.
func (c *Client) showNotice(tone panes.Tone, text string) {
	text = statusbar.Truncate(sanitize.SanitizeLine(text), maxNoticeWidth)
	c.notice = panes.Notice{Text: text, Tone: tone}
	c.setTimer(noticeDuration+noticeDurationPerByte*time.Duration(len(text)), noticeExpired)
	c.session.Redraw()
}

// showError shows err, unless it is nil.
func (c *Client) showError(err error) {
	if err != nil {
		c.showNotice(panes.Warning, err.Error())
	}
}

// showProblems shows the first entry that was skipped in the configuration.
func (c *Client) showProblems() {
	switch problems := c.session.Config.Problems; len(problems) {
	case 0:
	case 1:
		c.showNotice(panes.Failure, problems[0])
	default:
		c.showNotice(panes.Failure, fmt.Sprintf("%s (and %d more, listed under :help)", problems[0], len(problems)-1))
	}
}
