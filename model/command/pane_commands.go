package command

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"magmux/model/effect"
	"magmux/model/event"
	"magmux/model/layout"
	"magmux/model/session"
	"magmux/model/window"
	"magmux/panes"
	"magmux/panes/program"
	"magmux/sockapi"
)

// DrawerActions are the values of the verb drawer's field action.
var DrawerActions = []string{"toggle", "show", "hide", "reset"}

func listPaneCommands() []Command {
	return []Command{
		{Handler: Serve(sockapi.OpenPane, handleOpenPane)},
		{Target: ProcessPane, Handler: Serve(sockapi.ClosePane, handleClosePane)},
		{Target: OwnPane, Handler: Serve(sockapi.Respawn, handleRespawn)},
		{Target: AnyPane, Handler: Serve(sockapi.Capture, handleCapture)},
		{Handler: Serve(sockapi.Drawer, handleDrawer)},
		{
			Name: "new_pane", Words: "new_pane c", Keys: "c", Hint: "new", Help: "New shell, in this pane's directory",
			Section: PaneSection, Position: 1, Handler: Do(openShell),
		},
		{
			Name: "refresh_focused", Words: "refresh", Help: "Make the pane's program redraw",
			Section: PaneSection, Position: 5, Target: ProcessPane, Handler: Do(requestRedraw),
		},
		{
			Name: "rename", Words: "rename", Help: "Label the pane, or clear its label",
			Argument: Argument{Usage: "[NAME]", Check: panes.CheckLabel},
			Section:  PaneSection, Position: 6, Target: ProcessPane,
			Handler: ServeBoth(sockapi.Rename, handleRename, func(label string) sockapi.RenameArgs {
				return sockapi.RenameArgs{Label: label}
			}),
		},
		{
			Name: "toggle_private_focused", Words: "private", Keys: "P", Help: "Hide the pane from drivers, or show it",
			// The drivers of a mirror's owner could still read it.
			Section: PaneSection, Position: 7, Target: OwnPane, Handler: Do(togglePrivacy),
		},
		{
			Name: "capture", Words: "capture", Help: "Save the pane's history as text",
			Argument: Argument{Usage: "[PATH]"},
			Section:  TextSection, Position: 4, Target: ProcessPane, Handler: Do(saveCapture),
		},
	}
}

var splitAxes = map[string][]layout.Axis{
	"": nil, "auto": nil, "horizontal": {layout.SideBySide}, "vertical": {layout.Stacked},
}

func handleOpenPane(c *Context, args *sockapi.OpenPaneArgs) (*sockapi.OpenPaneResult, error) {
	if err := validateOpenPaneArgs(args); err != nil {
		return nil, sockapi.BadRequest.Errorf("%v", err)
	}
	directory := cmp.Or(args.Cwd, args.Dir)
	if directory != "" && !filepath.IsAbs(directory) {
		directory = filepath.Join(c.Session.Config.Dir, directory)
	}
	placement := window.Placement{Axes: splitAxes[strings.ToLower(args.Split)]}
	if args.Ratio != nil {
		placement.Ratio = *args.Ratio
	}
	if args.Target.IsSet {
		target, err := c.Resolve(args.Target, AnyPane)
		if err == nil {
			err = c.Session.CheckShown(target)
		}
		if err != nil {
			return nil, err
		}
		placement.Target = new(target.ID)
	}
	c.Session.Open(session.OpenRequest{
		Origin: c.Origin, Kind: panes.Command, Label: args.Label, Tag: args.Tag,
		Spec:      program.Spec{Argv: args.Argv, Command: args.Cmd, Dir: directory, Env: args.Env},
		Placement: placement, TakesFocus: args.Focus,
	})
	return nil, ErrReplyDeferred
}

func validateOpenPaneArgs(args *sockapi.OpenPaneArgs) error {
	hasNUL := func(text string) bool { return strings.ContainsRune(text, 0) }
	isInvalidVariable := func(entry string) bool { return strings.Index(entry, "=") < 1 || hasNUL(entry) }
	_, isKnownSplit := splitAxes[strings.ToLower(args.Split)]
	switch hasCmd := strings.TrimSpace(args.Cmd) != ""; {
	case hasCmd == (len(args.Argv) > 0):
		return errors.New("give either cmd or argv")
	case hasNUL(args.Cmd):
		return errors.New("cmd must not contain NUL")
	case slices.ContainsFunc(args.Argv, hasNUL) || !hasCmd && args.Argv[0] == "":
		return errors.New("argv must start with a program, and must not contain NUL")
	case slices.ContainsFunc(args.Env, isInvalidVariable):
		return errors.New("env entries must be NAME=value")
	case args.Cwd != "" && args.Dir != "" && args.Cwd != args.Dir:
		return errors.New("cwd and dir are aliases with different values: give only one")
	case !isKnownSplit:
		return errors.New("split must be auto, horizontal or vertical")
	case args.Ratio != nil && (*args.Ratio <= 0 || *args.Ratio >= 1):
		return errors.New("ratio must be between 0 and 1")
	}
	return panes.CheckLabel(args.Label)
}

// openShell opens a shell in the focused pane's directory. If that pane is private, so is the shell.
func openShell(c *Context) error {
	request := session.OpenRequest{
		Origin: c.Origin, Kind: panes.Shell, Placement: window.Placement{FallsBackToLargest: true}, TakesFocus: true,
	}
	if p := c.Session.FocusedPane(); p != nil && p.Kind != panes.Panel {
		request.Parent = new(p.ID)
	}
	c.Session.Open(request)
	return ErrReplyDeferred
}

func handleClosePane(c *Context, args *sockapi.ClosePaneArgs) (*sockapi.ClosePaneResult, error) {
	c.Session.Close(c.Pane, session.CloseOptions{Force: args.Force})
	if args.Force {
		c.Session.ReplyWhenTerminated(c.Pane, c.Origin)
		return nil, ErrReplyDeferred
	}
	return &sockapi.ClosePaneResult{Pane: c.Pane.ID, Closed: true}, nil
}

func handleRespawn(c *Context, _ *sockapi.PaneArgs) (*sockapi.RespawnResult, error) {
	if err := c.Pane.CheckRespawnable(); err != nil {
		return nil, err
	}
	if c.Origin.Kind == event.Socket {
		c.Origin.Entry = c.ledger.RecordRespawn(c.Pane)
	}
	c.Session.Respawn(c.Pane, c.Origin)
	return nil, ErrReplyDeferred
}

func handleRename(c *Context, args *sockapi.RenameArgs) (*sockapi.RenameResult, error) {
	if err := panes.CheckLabel(args.Label); err != nil {
		return nil, sockapi.BadRequest.Errorf("%v", err)
	}
	c.Session.Rename(c.Pane, args.Label)
	return &sockapi.RenameResult{Pane: c.Pane.ID, Label: args.Label}, nil
}

func requestRedraw(c *Context) error {
	if err := c.Pane.CheckRunning(); err != nil {
		return err
	}
	c.Session.RequestRedraw(c.Pane)
	return nil
}

func togglePrivacy(c *Context) error {
	c.Session.TogglePrivacy(c.Pane)
	return nil
}

func handleCapture(c *Context, args *sockapi.CaptureArgs) (*sockapi.CaptureResult, error) {
	switch {
	case args.Offset < 0:
		return nil, NewNegativeValueError("offset")
	case args.Lines < 0:
		return nil, NewNegativeValueError("lines")
	case args.History < 0:
		return nil, NewNegativeValueError("history")
	case c.Pane.Kind == panes.Panel:
		c.ledger.RefreshPanel()
	}
	return new(c.Pane.Capture(args)), nil
}

func saveCapture(c *Context) error {
	s, path := c.Session, c.Text
	if path == "~" {
		path = "~/"
	} else if path != "" && !filepath.IsAbs(path) && !strings.HasPrefix(path, "~/") {
		path = s.Config.Dir + "/" + path // Join would drop a trailing slash, which denotes a directory
	}
	name := fmt.Sprintf("%s-p%d-%s.txt", s.Config.Name(), c.Pane.ID, s.Now().Format("20060102-150405"))
	s.Emit(effect.SaveCapture{Path: path, Name: name, Text: c.Pane.WholeText()})
	return nil
}

func handleDrawer(c *Context, args *sockapi.DrawerArgs) (*sockapi.DrawerResult, error) {
	s, drawer := c.Session, session.ShellDrawer
	if args.Claude {
		drawer = session.ClaudeDrawer
	}
	action := cmp.Or(strings.ToLower(args.Action), "toggle")
	if !slices.Contains(DrawerActions, action) {
		return nil, sockapi.BadRequest.Errorf("action must be toggle, show, hide or reset, not %.40q", args.Action)
	}
	if err := c.checkDrawerAccess(drawer); err != nil {
		return nil, err
	}
	p := s.FindDrawer(drawer)
	isShown := p != nil && p == s.FocusedPane()
	switch {
	case action == "hide" || action == "toggle" && isShown:
		if isShown {
			s.SetFocus(s.Window().FindByOffset(0))
		}
	case p != nil && action != "reset":
		s.SetFocus(p.ID)
	default:
		if p != nil {
			s.Close(p, session.CloseOptions{Force: true})
		}
		s.OpenDrawer(drawer, c.Origin, action != "reset" || isShown)
		return nil, ErrReplyDeferred
	}
	return s.DescribeDrawer(drawer), nil
}

func (c *Context) checkDrawerAccess(drawer session.Drawer) error {
	if c.callerPane.IsSet {
		return c.newCallerPaneError()
	}
	if err := c.Session.CheckFocusMovable(c.Origin); err != nil {
		return err
	}
	if c.Session.IsDrawerStarting(drawer) {
		return sockapi.Busy.Errorf("the drawer is starting")
	}
	if p := c.Session.FindDrawer(drawer); p != nil {
		_, err := c.Resolve(sockapi.ByID(p.ID), AnyPane)
		return err
	}
	return nil
}
