package term

import (
	"fmt"
	"slices"
)

// FormatQuery returns the sequence that queries a terminal for the color in the slot.
func (s ColorSlot) FormatQuery() string {
	const foregroundCode = 10
	if s < ForegroundSlot {
		return fmt.Sprintf("\x1b]4;%d;?\a", s)
	}
	return fmt.Sprintf("\x1b]%d;?\a", foregroundCode+s-ForegroundSlot)
}

// InvalidateColors defers every reply about colors until the next SetColors.
func (t *Terminal) InvalidateColors() { t.colors.isKnown = false }

// DiscardReplies drops every reply, including the deferred ones.
func (t *Terminal) DiscardReplies() { t.replies = nil }

// ListAwaitedColors returns the slots that must be in Colors.Palette before TakeReplies can return every reply.
func (t *Terminal) ListAwaitedColors() (slots []ColorSlot) {
	for i := range t.replies {
		if r := &t.replies[i]; t.colors.awaitsSlot(r) && !slices.Contains(slots, r.slot) {
			slots = append(slots, r.slot)
		}
	}
	return slots
}

func (c *colors) canReply(r *reply) bool { return r.kind == 0 || c.isKnown && !c.awaitsSlot(r) }

func (c *colors) awaitsSlot(r *reply) bool {
	isAlwaysKnown := r.slot == ForegroundSlot || r.slot == BackgroundSlot
	if !c.AwaitsPalette || r.kind != colorReply || r.override != 0 || isAlwaysKnown {
		return false
	}
	_, isPresent := c.Palette[r.slot]
	return !isPresent
}
