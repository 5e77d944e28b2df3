package ui

import (
	"cmp"
	"path/filepath"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"magmux/model/command"
	"magmux/model/effect"
	"magmux/model/event"
	"magmux/model/session"
	"magmux/panes"
	"magmux/panes/program"
	"magmux/panes/term"
	"magmux/panes/theme"
	"magmux/sockapi"
)

func (u *Clients) listTerminalCommands() []command.Command {
	return []command.Command{
		{Handler: command.Serve(sockapi.Attach, u.handleAttach)},
		{Handler: command.Serve(sockapi.Switch, u.handleSwitch)},
		{Handler: command.Serve(sockapi.Resize, u.handleResize)},
		{
			Name: "detach", Words: "detach", Keys: "d", Help: "Detach; the session keeps running",
			Section: command.SessionSection, Position: 1,
			Handler: command.ServeBoth(sockapi.Detach, u.handleDetach, command.NoArgs),
		},
	}
}

func (u *Clients) handleAttach(c *command.Context, args *sockapi.AttachArgs) (*sockapi.AttachResult, error) {
	config, call := &u.session.Config, c.Origin.Call
	switch {
	case args.Revision != sockapi.AttachRevision:
		return nil, sockapi.Unsupported.Errorf("it runs magmux %s, which cannot take a terminal from magmux %.40s: "+
			"attach with the version that started it, or end it and start it again", config.Version, args.Version)
	case !config.Headless:
		return nil, sockapi.Unsupported.Errorf(
			"it is a foreground session, which keeps the terminal that it started in")
	case call.Descriptors <= sockapi.AttachControlSocket:
		return nil, sockapi.BadRequest.Errorf("attach needs a terminal's descriptors: use magmux attach")
	case args.IfFree && u.IsAttached():
		return nil, sockapi.Busy.Errorf("another terminal is attached")
	}
	if args.Focus.IsSet {
		if _, err := u.session.Lookup(args.Focus); err != nil {
			return nil, err
		}
	}
	attach := effect.AttachTerminal{Call: call, Args: args}
	attach.Theme, attach.Probe = resolveTheme(args, config.ThemeChoice)
	u.session.Emit(attach)
	return nil, command.ErrReplyDeferred
}

func resolveTheme(args *sockapi.AttachArgs, sessionChoice theme.Choice) (t theme.Theme, isGuess bool) {
	parse := func(name string) theme.Choice {
		choice, _ := theme.ParseChoice(name) // an invalid name chooses nothing
		return choice
	}
	return theme.Resolve(program.Getenv(args.Env, "COLORFGBG"), parse(args.Theme), sessionChoice,
		parse(program.Getenv(args.Env, "MAGMUX_THEME")), parse(program.Getenv(args.Env, "TERM_THEME")))
}

func (c *Client) handleAttached(attached effect.TerminalAttached) {
	s := c.session
	s.Reply(event.FromSocket(attached.Call), &attached.Result, attached.Err)
	if attached.Err != nil {
		return
	}
	s.InheritLoginVariables(attached.Args.Env)
	c.isAttached, c.isBlurred = true, false
	c.keyboard, c.dialog = keyboard{}, nil
	c.colors.attachTerminal(c, attached.Theme, attached.Probe)
	c.resize(attached.Cols, attached.Rows)
	c.reportFocus(c.Window().Focus(), true)
	c.showError(c.focusPane(attached.Args.Focus))
	c.showProblems()
	if notice := attached.Args.Notice; notice != "" {
		c.showNotice(panes.Warning, notice)
	}
	s.Publish(event.TerminalAttached{})
	s.Redraw()
}

// handleDetached drops any prefix, dialog or drag, so that the next terminal does not inherit it.
func (c *Client) handleDetached() {
	if !c.isAttached {
		return
	}
	wasBlurred := c.isBlurred
	c.isAttached, c.isBlurred = false, false
	c.keyboard, c.dialog, c.mouse = keyboard{}, nil, mouseDrag{}
	c.colors.detachTerminal(c)
	if !wasBlurred {
		c.reportFocus(c.Window().Focus(), false)
	}
	c.session.Publish(event.TerminalDetached{})
	c.session.Redraw()
}

// detach returns the terminal to the process that attached it, with message.
func (c *Client) detach(message sockapi.DetachMessage) error {
	err := c.session.Config.CheckDetachable()
	if err == nil && c.isAttached {
		c.session.Emit(effect.DetachTerminal{Message: message})
		c.handleDetached()
	}
	return err
}

func (u *Clients) handleDetach(c *command.Context, _ *sockapi.None) (*sockapi.DetachResult, error) {
	client := u.getCaller(c)
	result := &sockapi.DetachResult{Detached: client.isAttached}
	if err := u.session.CheckFocusMovable(c.Origin); err != nil && client.isAttached {
		return nil, err
	}
	return result, client.detach(sockapi.DetachMessage{Reason: sockapi.Detached})
}

// handleSwitch sends the terminal to another session. If that fails, the attach process
// brings it back with a notice. Within this session, only the focus moves.
func (u *Clients) handleSwitch(c *command.Context, args *sockapi.SwitchArgs) (*sockapi.None, error) {
	config, client := &u.session.Config, u.getCaller(c)
	if !c.Origin.IsUser() { // a dialog passes a socket that it has found itself
		if err := cmp.Or(validateSwitchArgs(args), u.session.CheckFocusMovable(c.Origin)); err != nil {
			return nil, err
		}
	}
	destination := sockapi.Destination{Sock: args.To, Dir: args.Dir, Focus: args.Focus}
	if !strings.Contains(args.To, "/") && !c.Origin.IsUser() {
		destination.Sock = config.GetSocketPath(args.To)
	}
	switch {
	case !client.isAttached:
		return nil, sockapi.Unsupported.Errorf("no terminal is attached to this session")
	case destination.Sock != config.Sock:
		return &sockapi.None{}, client.detach(sockapi.DetachMessage{Reason: sockapi.Switched, Next: destination})
	}
	return &sockapi.None{}, client.focusPane(destination.Focus)
}

func validateSwitchArgs(args *sockapi.SwitchArgs) error {
	if !strings.Contains(args.To, "/") {
		if err := session.CheckName(args.To); err != nil {
			return sockapi.BadRequest.Errorf("to: %v", err)
		}
	} else if !filepath.IsAbs(args.To) {
		return sockapi.BadRequest.Errorf("to: a socket's path must be absolute")
	}
	if args.Dir != "" && !filepath.IsAbs(args.Dir) {
		return sockapi.BadRequest.Errorf("dir must be an absolute path")
	}
	return nil
}

// focusPane focuses the pane ref, if it is given. It may be private, since no driver learns anything from that.
func (c *Client) focusPane(ref sockapi.PaneRef) error {
	if !ref.IsSet {
		return nil
	}
	p, err := c.session.Lookup(ref)
	if err == nil {
		err = c.session.CheckShown(p)
	}
	if err == nil {
		c.session.SetFocus(p.ID)
	}
	return err
}

func (u *Clients) handleResize(_ *command.Context, size *sockapi.Size) (*sockapi.Size, error) {
	switch {
	case u.IsAttached():
		return nil, sockapi.Unsupported.Errorf("cannot resize while a terminal is attached: resize the terminal")
	case size.Cols < term.MinSize || size.Cols > term.MaxCols:
		return nil, sockapi.BadRequest.Errorf("cols must be from %d to %d", term.MinSize, term.MaxCols)
	case size.Rows < term.MinSize || size.Rows > term.MaxRows:
		return nil, sockapi.BadRequest.Errorf("rows must be from %d to %d", term.MinSize, term.MaxRows)
	}
	u.Active().resize(size.Cols, size.Rows)
	return size, nil
}

func (c *Client) resize(cols, rows int) {
	if cols <= 0 || rows <= 0 { // Bubble Tea reports 0x0 when it has no terminal of its own
		return
	}
	now := c.session.Now()
	c.session.ResizeWindow(c.Window(), cols, rows, c.isAttached && now.Sub(c.resizedAt) < session.MaxDragInterval)
	c.resizedAt = now
}

// setBlurred handles the terminal's report that its window has lost or gained the focus.
func (c *Client) setBlurred(isBlurred bool) {
	c.isBlurred = isBlurred
	c.reportFocus(c.Window().Focus(), !isBlurred)
	if !isBlurred {
		c.session.Publish(event.TerminalFocused{})
	}
}

// reportFocus notifies the program in the pane id, if it has set mode 1004.
func (c *Client) reportFocus(id sockapi.PaneID, isFocused bool) {
	p := c.session.FindPane(id)
	if p == nil || !p.Running() || !p.Term.InputModes().FocusEvents {
		return
	}
	report := ansi.Blur
	if isFocused {
		report = ansi.Focus
	}
	c.session.Write(p, program.SourceReply, []byte(report))
}
