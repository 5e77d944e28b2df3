package command

import (
	"maps"
	"strings"

	"magmux/panes"
	"magmux/sockapi"
	"magmux/sockapi/sanitize"
)

const (
	// These limit the notes of each pane, and of the session.
	maxNoteCount     = 1024
	maxNoteKeySize   = 256
	maxNoteValueSize = 64 << 10
	// maxNoticeSize limits a status text or an overlay, in bytes.
	maxNoticeSize = 4096
)

// listAnnotationCommands returns the verbs with which a caller attaches its own text or color.
func listAnnotationCommands() []Command {
	return []Command{
		{Handler: Serve(sockapi.Set, handleSet)},
		{Handler: Serve(sockapi.Get, handleGet)},
		{Handler: Serve(sockapi.Status, handleStatus)},
		{Handler: Serve(sockapi.Tint, handleTint)},
		{Target: AnyPane, Handler: Serve(sockapi.Overlay, handleOverlay)},
	}
}

// resolveNotes returns the notes of the pane ref, or the session's if ref is empty.
func (c *Context) resolveNotes(ref sockapi.PaneRef) (*map[string]string, error) {
	if !ref.IsSet {
		return &c.Session.Notes, nil
	}
	p, err := c.Resolve(ref, AnyPane)
	if err != nil {
		return nil, err
	}
	return &p.Notes, nil
}

func handleSet(c *Context, args *sockapi.SetArgs) (*sockapi.None, error) {
	notes, err := c.resolveNotes(args.Pane)
	if err != nil {
		return nil, err
	}
	switch _, exists := (*notes)[args.Key]; {
	case args.Key == "" || len(args.Key) > maxNoteKeySize:
		return nil, sockapi.BadRequest.Errorf("key must have from 1 to %d bytes", maxNoteKeySize)
	case args.Value == nil:
		delete(*notes, args.Key)
	case len(*args.Value) > maxNoteValueSize:
		return nil, sockapi.BadRequest.Errorf("value is longer than %d KiB", maxNoteValueSize>>10)
	case len(*notes) >= maxNoteCount && !exists:
		return nil, sockapi.BadRequest.Errorf("key: the limit is %d notes; delete one first", maxNoteCount)
	case *notes == nil:
		*notes = map[string]string{args.Key: *args.Value}
	default:
		(*notes)[args.Key] = *args.Value
	}
	return &sockapi.None{}, nil
}

func handleGet(c *Context, args *sockapi.GetArgs) (*sockapi.GetResult, error) {
	notes, err := c.resolveNotes(args.Pane)
	if err != nil {
		return nil, err
	}
	found := map[string]string{}
	if args.Key == "" {
		maps.Copy(found, *notes)
	} else if value, ok := (*notes)[args.Key]; ok {
		found[args.Key] = value
	}
	return &sockapi.GetResult{Notes: found}, nil
}

func checkNoticeSize(text string) error {
	if len(text) > maxNoticeSize {
		return sockapi.BadRequest.Errorf("text is longer than %d bytes", maxNoticeSize)
	}
	return nil
}

func handleStatus(c *Context, args *sockapi.StatusArgs) (*sockapi.None, error) {
	if err := checkNoticeSize(args.Text); err != nil {
		return nil, err
	}
	c.Session.StatusText = sanitize.SanitizeLine(args.Text)
	c.Session.Redraw()
	return &sockapi.None{}, nil
}

var (
	tintTones = map[string]panes.Tone{
		"": panes.NoTone, "green": panes.Success, "red": panes.Failure, "yellow": panes.Warning,
	}
	overlayTones = map[string]panes.Tone{
		"": panes.Info, "info": panes.Info, "success": panes.Success, "error": panes.Failure, "warning": panes.Warning,
	}
)

func handleTint(c *Context, args *sockapi.TintArgs) (*sockapi.None, error) {
	tone, isKnown := tintTones[strings.ToLower(args.Color)]
	if !isKnown {
		return nil, sockapi.BadRequest.Errorf(`color must be green, red, yellow or "", not %.40q`, args.Color)
	}
	if args.Pane.IsSet && args.Pane.Label != "*" {
		p, err := c.Resolve(args.Pane, AnyPane)
		if err != nil {
			return nil, err
		}
		p.Tint = tone
	} else {
		for _, p := range c.listAccessiblePanes() {
			p.Tint = tone
		}
	}
	c.Session.Redraw()
	return &sockapi.None{}, nil
}

func handleOverlay(c *Context, args *sockapi.OverlayArgs) (*sockapi.None, error) {
	tone, isKnown := overlayTones[strings.ToLower(args.Style)]
	if !isKnown {
		return nil, sockapi.BadRequest.Errorf("style must be success, error, warning or info, not %.40q", args.Style)
	}
	if err := checkNoticeSize(args.Text); err != nil {
		return nil, err
	}
	lines := strings.Split(args.Text, "\n")
	for i, line := range lines {
		lines[i] = sanitize.SanitizeLine(line)
	}
	c.Pane.Overlay = panes.Notice{Text: strings.Join(lines, "\n"), Tone: tone}
	c.Session.Redraw()
	return &sockapi.None{}, nil
}
