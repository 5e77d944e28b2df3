package session

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"magmux/model/effect"
	"magmux/model/event"
	"magmux/model/layout"
	"magmux/model/window"
	"magmux/panes/grid/codec"
	"magmux/panes/term"
	"magmux/sockapi"
	"magmux/sockapi/sanitize"
)

// MaxDragInterval is the longest time between two sizes of a terminal that is being resized with the mouse.
const MaxDragInterval = 100 * time.Millisecond

// Window returns the window that verbs act on and report.
func (s *Session) Window() *window.Window { return s.windows[s.activeWindow] }

// GetWindow returns the window at index.
func (s *Session) GetWindow(index int) *window.Window { return s.windows[index] }

// FocusedPane returns the focused pane of Window, or nil.
func (s *Session) FocusedPane() *Pane { return s.FindPane(s.Window().Focus()) }

// SetFocus focuses the pane id, which may be sockapi.NoPane.
func (s *Session) SetFocus(id sockapi.PaneID) {
	w := s.Window()
	if w.Focus() == id {
		return
	}
	s.Publish(event.FocusChanged{From: w.Focus(), To: id})
	if w.SetFocus(id) {
		s.arrange(true)
	}
	s.MarkStructureChanged()
}

// CheckShown returns an error if p is the control panel, and that is hidden.
func (s *Session) CheckShown(p *Pane) error {
	if p.ID == s.panel && !s.Window().IsPanelShown() {
		return sockapi.PaneIsControl.Errorf("pane %d is the control panel, which is hidden", p.ID)
	}
	return nil
}

// FormatSlotName names p in a sentence, as its title does.
func (s *Session) FormatSlotName(p *Pane) string {
	label := sanitize.SanitizeLine(p.Label)
	if slot := s.Window().GetSlotNumber(p.ID); slot > 0 {
		return strings.TrimSpace(fmt.Sprintf("pane #%d %s", slot, label))
	}
	return "the " + cmp.Or(label, "drawer")
}

// Rearrange must follow every change to a window's structure. It resizes the panes and their programs.
func (s *Session) Rearrange() {
	s.arrange(true)
	s.MarkStructureChanged()
}

// ResizeWindow sets the size of w. During a drag, hidden panes get only the last size.
func (s *Session) ResizeWindow(w *window.Window, cols, rows int, isDrag bool) {
	w.SetSize(cols, rows)
	s.arrange(!isDrag)
	if isDrag {
		s.SetTimer(MaxDragInterval, Timer{kind: windowDragEnded})
	}
}

func (s *Session) arrange(resizesHidden bool) {
	for _, w := range s.windows {
		for _, size := range w.Arrange() {
			if resizesHidden || w.Shows(size.Pane) {
				s.setLayoutSize(s.FindPane(size.Pane), size.Rect)
			}
		}
	}
	if w := s.Window(); resizesHidden && !w.IsPanelShown() { // a hidden panel can still be captured
		cols, rows := w.Size()
		s.setLayoutSize(s.Panel(), layout.Rect{W: cols, H: rows})
	}
	s.Publish(event.LayoutChanged{})
	s.Redraw()
}

func (s *Session) setLayoutSize(p *Pane, rect layout.Rect) {
	defer s.RecoverPane(p)
	// A pane that has no space keeps its size: rewrapping to the minimum would overflow its history.
	cols, rows := p.Term.Size()
	if rect.W < term.MinSize && cols > term.MinSize || rect.H < term.MinSize && rows > term.MinSize {
		return
	}
	previous := p.layoutSize
	p.layoutSize = layout.Rect{W: max(rect.W, term.MinSize), H: max(rect.H, term.MinSize)}
	if !p.IsMirror() {
		s.resizePane(p)
	} else if p.layoutSize != previous {
		var encoder codec.Codec
		effect.CodeSize(&encoder, &p.layoutSize)
		s.SendPacket(p.Run, effect.SizePacket, encoder.Data)
	}
}

// SetSizeLimit limits the size of p to what its mirrors can show. The zero limit is no limit.
func (s *Session) SetSizeLimit(p *Pane, limit layout.Rect) {
	p.sizeLimit = limit
	s.resizePane(p)
}

// resizePane applies the layout size and the limit. During a move it does
// nothing, because the PTY may already belong to the other session.
func (s *Session) resizePane(p *Pane) {
	size := p.layoutSize
	if p.Closed() || p.MovingTo != nil || size.W == 0 {
		return
	}
	if p.sizeLimit.W > 0 {
		size.W, size.H = min(size.W, p.sizeLimit.W), min(size.H, p.sizeLimit.H)
	}
	if cols, rows := p.Term.Size(); cols == size.W && rows == size.H {
		return
	}
	p.Resize(size.W, size.H)
	if p.Run != 0 {
		s.syncProcessSize(p)
	}
	s.Publish(event.PaneResized{Pane: p.ID})
	s.Redraw()
}

// insertPane registers p and lays it out. If the window has shrunk since p was measured, panes may be too small.
func (s *Session) insertPane(p *Pane, placement window.Placement, takesFocus bool) {
	w := s.Window()
	s.Add(p)
	if p.HasSlot() {
		w.Insert(p.ID, placement)
		w.SetZoom(w.IsZoomed() && !takesFocus)
	}
	if takesFocus || w.Focus() == sockapi.NoPane {
		s.SetFocus(p.ID)
	}
	s.Rearrange()
}

// RemoveFromWindow takes p off the screen, and passes its focus on.
func (s *Session) RemoveFromWindow(p *Pane) {
	nextFocus := s.Window().Remove(p.ID)
	s.Rearrange()
	s.SetFocus(nextFocus)
}
