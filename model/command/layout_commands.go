package command

import (
	"cmp"
	"fmt"
	"math"
	"strings"

	"magmux/model/layout"
	"magmux/model/session"
	"magmux/model/window"
	"magmux/panes"
	"magmux/sockapi"
)

// percentStep is how much one key press changes the master area's share.
const percentStep = 5

func listLayoutCommands() []Command {
	return []Command{
		{
			Name: "set_layout", Words: "layout", Help: "Choose a layout",
			Keys:     "t=tall w=wide g=grid m=monocle |=columns -=rows f=auto e=centered S=stack",
			Argument: Argument{Usage: "[LAYOUT]", Choices: layout.ListNames(), Check: CheckWith(layout.Parse)},
			Section:  LayoutSection, Position: 1,
			Handler: ServeBoth(sockapi.Layout, handleLayout, func(name string) sockapi.LayoutArgs {
				return sockapi.LayoutArgs{Name: cmp.Or(name, "next")}
			}),
		},
		{
			Name: "cycle_layout", Keys: "tab", Hint: "layout", Help: "The next layout",
			Section: LayoutSection, Position: 2, Handler: Do(cycleLayout),
		},
		{
			Name: "promote_master", Words: "master", Keys: "enter", Help: "Make the pane the master",
			Section: LayoutSection, Position: 3, Target: ProcessPane,
			Handler: ServeBoth(sockapi.Promote, handlePromote, NoArgs),
		},
		{
			Name: "shrink_master", Keys: "<", Help: "Shrink the master area",
			Section: LayoutSection, Position: 4, Handler: newAdjustShareHandler(-percentStep),
		},
		{
			Name: "grow_master", Keys: ">", Help: "Grow the master area",
			Section: LayoutSection, Position: 5, Handler: newAdjustShareHandler(percentStep),
		},
		{
			Name: "remove_master", Keys: ",", Help: "One master fewer",
			Section: LayoutSection, Position: 6, Handler: newAdjustMastersHandler(-1),
		},
		{
			Name: "add_master", Keys: ".", Help: "One master more",
			Section: LayoutSection, Position: 7, Handler: newAdjustMastersHandler(1),
		},
		{
			Name: "ratio", Words: "ratio", Help: "Set the master area's share",
			Argument: Argument{Usage: "PERCENT", Check: CheckWith(parsePercent)},
			Section:  LayoutSection, Position: 8, Handler: Do(setMasterShare),
		},
		{
			Name: "masters", Words: "masters", Help: "Set the number of masters",
			Argument: Argument{Usage: "COUNT", Check: CheckWith(parseMasterCount)},
			Section:  LayoutSection, Position: 9, Handler: Do(setMasterCount),
		},
		{
			Name: "toggle_zoom", Words: "zoom", Keys: "z", Help: "Zoom or unzoom the pane",
			Section: LayoutSection, Position: 10, Handler: ServeBoth(sockapi.Zoom, handleZoom, NoArgs),
		},
		{
			Name: "toggle_panel", Words: "panel", Keys: "p", Hint: "panel", Help: "Show or hide the control panel",
			Section: GeneralSection, Position: 4, Handler: Do(togglePanel),
		},
		{
			Name: "toggle_status", Words: "status", PrefixKeys: "s",
			Hint: "status", Help: "Show or hide the status bar",
			Section: GeneralSection, Position: 5, Handler: Do(toggleStatusBar),
		},
	}
}

func describeLayout(w *window.Window) *sockapi.LayoutResult {
	name, options := w.Layout()
	return &sockapi.LayoutResult{
		Layout: string(name), Ratio: float64(options.MasterPercent) / 100, Masters: options.MasterCount,
		Zoomed: w.IsZoomed(), Slots: append([]sockapi.PaneID{}, w.Slots()...),
	}
}

func handleLayout(c *Context, args *sockapi.LayoutArgs) (_ *sockapi.LayoutResult, err error) {
	w := c.Session.Window()
	name, options := w.Layout()
	options.MasterPercent = cmp.Or(int(math.Round(min(args.Ratio, 1)*100)), options.MasterPercent)
	options.MasterCount = cmp.Or(args.Masters, options.MasterCount)
	isNext := strings.EqualFold(args.Name, "next")
	if args.Name != "" && !isNext {
		name, err = layout.Parse(args.Name)
	}
	switch {
	case err != nil:
		return nil, sockapi.BadRequest.Errorf("name: %v", err)
	case args.Ratio != 0 && (args.Ratio < layout.MinMasterPercent/100.0 || args.Ratio > layout.MaxMasterPercent/100.0):
		return nil, sockapi.BadRequest.Errorf("ratio must be from 0.1 to 0.9")
	case options.MasterCount < 1 || options.MasterCount > layout.MaxMasterCount:
		return nil, sockapi.BadRequest.Errorf("masters must be from 1 to %d", layout.MaxMasterCount)
	case *args == sockapi.LayoutArgs{}:
		return describeLayout(w), nil
	case isNext:
		w.CycleLayout(options)
	default:
		if err := w.SetLayout(name, options); err != nil {
			return nil, err
		}
	}
	c.Session.Rearrange()
	return describeLayout(w), nil
}

func cycleLayout(c *Context) error {
	_, err := handleLayout(c, &sockapi.LayoutArgs{Name: "next"})
	return err
}

func handlePromote(c *Context, _ *sockapi.PaneArgs) (*sockapi.LayoutResult, error) {
	w := c.Session.Window()
	if w.GetSlotNumber(c.Pane.ID) == 0 {
		return nil, sockapi.BadRequest.Errorf("pane %d has no slot in the layout", c.Pane.ID)
	}
	w.Swap(c.Pane.ID, w.Slots()[0])
	c.Session.Rearrange()
	return describeLayout(w), nil
}

func handleZoom(c *Context, args *sockapi.ZoomArgs) (*sockapi.LayoutResult, error) {
	s, w := c.Session, c.Session.Window()
	isZoomed := !w.IsZoomed()
	if args.Pane.IsSet {
		p, err := c.Resolve(args.Pane, AnyPane)
		if err != nil {
			return nil, err
		}
		if !w.Tree().Has(p.ID) {
			return nil, sockapi.BadRequest.Errorf("pane %d is not in the layout", p.ID)
		}
		isZoomed = isZoomed || p.ID != w.Focus()
		if args.On == nil || *args.On {
			if err := s.CheckFocusMovable(c.Origin); err != nil {
				return nil, err
			}
			s.SetFocus(p.ID)
		}
	}
	if args.On != nil {
		isZoomed = *args.On
	}
	w.SetZoom(isZoomed)
	s.Rearrange()
	return describeLayout(w), nil
}

func parsePercent(text string) (int, error) {
	text = strings.TrimSuffix(text, "%")
	return parseNumber("the master's share", text, layout.MinMasterPercent, layout.MaxMasterPercent)
}

func parseMasterCount(text string) (int, error) {
	return parseNumber("the number of masters", text, 1, layout.MaxMasterCount)
}

func setMasterShare(c *Context) error {
	percent, _ := parsePercent(c.Text) // Argument.Check has validated it
	return updateLayoutOptions(c.Session, func(options *layout.Options) { options.MasterPercent = percent })
}

func setMasterCount(c *Context) error {
	count, _ := parseMasterCount(c.Text) // Argument.Check has validated it
	return updateLayoutOptions(c.Session, func(options *layout.Options) { options.MasterCount = count })
}

func newAdjustShareHandler(delta int) Handler {
	return Do(func(c *Context) error {
		return updateLayoutOptions(c.Session, func(options *layout.Options) {
			percent := options.MasterPercent + delta
			options.MasterPercent = max(layout.MinMasterPercent, min(percent, layout.MaxMasterPercent))
		})
	})
}

func newAdjustMastersHandler(delta int) Handler {
	return Do(func(c *Context) error {
		return updateLayoutOptions(c.Session, func(options *layout.Options) {
			options.MasterCount = max(1, min(options.MasterCount+delta, len(c.Session.Window().Slots())))
		})
	})
}

// updateLayoutOptions applies update to the master area, and shows the new values.
func updateLayoutOptions(s *session.Session, update func(*layout.Options)) error {
	name, options := s.Window().Layout()
	update(&options)
	if err := s.Window().SetLayout(name, options); err != nil {
		return err
	}
	s.Rearrange()
	text := fmt.Sprintf("master %d%% × %d", options.MasterPercent, options.MasterCount)
	if !name.HasMaster() {
		text += ", for tall, wide and centered"
	}
	s.ShowNotice(panes.Info, text)
	return nil
}

func togglePanel(c *Context) error {
	s, w := c.Session, c.Session.Window()
	if w.IsPanelShown() {
		s.RemoveFromWindow(s.Panel())
		return nil
	}
	if err := w.ShowPanel(); err != nil {
		return err
	}
	s.Rearrange()
	if w.Focus() == sockapi.NoPane {
		s.SetFocus(s.Panel().ID)
	}
	return nil
}

func toggleStatusBar(c *Context) error {
	if w := c.Session.Window(); w.ShowsStatusBar() {
		w.SetStatusBar(window.StatusBarHidden)
	} else {
		w.SetStatusBar(window.StatusBarShown)
	}
	c.Session.Rearrange()
	return nil
}
