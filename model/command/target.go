package command

import (
	"errors"
	"slices"

	"magmux/model/session"
	"magmux/panes"
	"magmux/sockapi"
)

// A Target is the kind of pane that a command acts on. Each kind is stricter than the one before.
type Target uint8

// The kinds of target.
const (
	// NoTarget leaves Context.Pane nil. A handler with an optional pane calls Context.Resolve.
	NoTarget Target = iota
	// AnyPane is any open pane that the caller may use.
	AnyPane
	// ProcessPane excludes the control panel.
	ProcessPane
	// OwnPane also excludes mirrors.
	OwnPane
)

// resolveTarget sets c.Pane to the pane that the invocation names. For the user, the default is the focused pane.
func (c *Context) resolveTarget(target Target) (err error) {
	if target == NoTarget {
		return nil
	}
	ref := c.Target
	if args, ok := c.Args.(interface{ GetPane() sockapi.PaneRef }); ok && !ref.IsSet {
		ref = args.GetPane()
	}
	if !ref.IsSet && c.Origin.IsUser() {
		switch focused := c.Session.FocusedPane(); {
		case focused == nil:
			return errors.New("no pane is open")
		case focused.Kind == panes.Panel:
			return errors.New("this command does not apply to the control panel")
		default:
			ref = sockapi.ByID(focused.ID)
		}
	}
	c.Pane, err = c.Resolve(ref, target)
	return err
}

// Resolve returns the pane that ref names, if the caller may use it and it is of the kind target.
// Every command gets its panes from here, so this is the one place that enforces privacy.
func (c *Context) Resolve(ref sockapi.PaneRef, target Target) (*session.Pane, error) {
	p, err := c.Session.Lookup(ref)
	if err != nil {
		return nil, err
	}
	err = session.CheckAccess(c.Origin, p)
	if err == nil && c.callerPane == sockapi.ByID(p.ID) {
		err = c.newCallerPaneError()
	}
	if err == nil && target >= ProcessPane {
		err = p.CheckNotPanel()
	}
	if err == nil && target >= OwnPane {
		err = p.CheckNotMirror()
	}
	if err != nil {
		return nil, err
	}
	return p, nil
}

// listAccessiblePanes returns the open panes that are not private to the caller.
func (c *Context) listAccessiblePanes() []*session.Pane {
	return slices.DeleteFunc(slices.Clone(c.Session.OpenPanes()), func(p *session.Pane) bool {
		return session.CheckAccess(c.Origin, p) != nil
	})
}

func (c *Context) newCallerPaneError() error {
	return sockapi.OwnPane.Errorf(
		"this request comes from the Claude drawer, pane %d, which may not drive itself or the drawers",
		c.callerPane.ID)
}
