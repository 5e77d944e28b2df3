package panes

import (
	"slices"
	"strings"
	"time"
	"unicode"

	"magmux/panes/grid"
	"magmux/panes/term"
)

const (
	// draftTimeout is how long a draft lasts after the user's last key, in a program that is not an agent.
	draftTimeout = 10 * time.Second
	// echoTimeout is the time allowed for a program to echo a key.
	echoTimeout = time.Second
	// maxDraftLength is the longest draft that is tracked key by key.
	maxDraftLength = 4096
)

// draft tracks the user's unsubmitted input, so that a driver's text is not appended to it.
type draft struct {
	lastKeyAt time.Time
	text      []rune
	// hasUntrackedText is set if the input may contain more than text: a paste, a completion or a history entry.
	// cursorMoved is set if the cursor may not be at the end of the input.
	hasUntrackedText, cursorMoved bool
	// origin is the cursor position in an agent's empty input, and emptyInputRow is the text of that row.
	origin        grid.Point
	emptyInputRow string
	// echoed is set once that row has changed, which identifies it as the input even if the cursor is hidden.
	echoed  bool
	lastKey string
}

func (d *draft) isStarted() bool { return len(d.text) > 0 || d.hasUntrackedText }

// HasDraft reports whether the pane has input that the user typed and has not submitted.
func (p *Pane) HasDraft(now time.Time) bool {
	d := &p.draft
	if !d.isStarted() || p.Closed() {
		return false
	}
	if !p.Agent.Status().IsPresent() {
		return now.Sub(d.lastKeyAt) < draftTimeout
	}
	// If the keys leave it uncertain whether the input is empty, check the screen.
	lastKeyErased := d.lastKey == "backspace" || d.lastKey == "delete" || d.lastKey == "ctrl+k"
	mayBeEmpty := len(d.text) == 0 && !d.cursorMoved || d.cursorMoved && lastKeyErased
	return !mayBeEmpty || now.Sub(d.lastKeyAt) < echoTimeout || !p.showsEmptyInput()
}

// showsEmptyInput reports whether the input row is as it was before the draft, ignoring removed placeholder text. The
// cursor position is not sufficient: some agents put the cursor at the start of a recalled history entry.
func (p *Pane) showsEmptyInput() bool {
	d := &p.draft
	cursor := p.Term.Cursor()
	isAtOrigin := (cursor.Visible || d.echoed) && cursor.Point == d.origin
	return isAtOrigin && strings.HasPrefix(d.emptyInputRow, p.getCursorRowText())
}

func (p *Pane) getCursorRowText() string {
	y := p.Term.Cursor().Y
	return string(p.Term.AppendText(nil, y, y+1, term.TextOptions{}))
}

// ClearDraft records that the user or a driver submitted or cleared the input.
func (p *Pane) ClearDraft() { p.draft = draft{} }

// RecordPaste records that the user pasted text into the pane.
func (p *Pane) RecordPaste(text string, now time.Time) {
	if p.IsMirror() {
		p.keystrokes = append(p.keystrokes, Keystroke{Text: text[:min(len(text), maxDraftLength+1)], Pasted: true})
		return
	}
	p.RecordKey("", text[:min(len(text), maxDraftLength)], now)
	// Agents show a long paste as a placeholder, which one Backspace removes.
	if p.draft.isStarted() && (len(text) > maxDraftLength || strings.ContainsAny(text, "\r\n")) {
		p.draft.cursorMoved = true
	}
}

// RecordKey records a key that the user pressed. name is its name in package input, and text is what it inserts.
func (p *Pane) RecordKey(name, text string, now time.Time) {
	if p.IsMirror() {
		p.keystrokes = append(p.keystrokes, Keystroke{Name: name, Text: text})
	}
	if !p.Running() || p.IsMirror() {
		return
	}
	d := &p.draft
	status := p.Agent.Status()
	p.Agent.RecordKey(now, name)
	if p.Agent.IsDialogVisible() {
		return // keys that answer a dialog
	}
	switch hasDraft := p.HasDraft(now); {
	case !hasDraft && status.IsPresent():
		*d = draft{origin: p.Term.Cursor().Point, emptyInputRow: p.getCursorRowText()}
	case !hasDraft:
		p.ClearDraft()
	case status.IsPresent():
		d.echoed = d.echoed || p.getCursorRowText() != d.emptyInputRow
	}
	insertsNewline := name == "ctrl+j" || strings.HasSuffix(name, "+enter") || name == "enter" && d.endsWith('\\')
	if status.IsPresent() && insertsNewline {
		name, text = "", "\n"
	}
	if name == "enter" || name == "ctrl+j" || name == "ctrl+m" {
		p.Agent.RecordEnter(now, d.isStarted())
		p.ClearDraft()
		return
	}
	d.applyKey(name, text)
	d.lastKeyAt = now
	d.lastKey = name
}

func (d *draft) endsWith(r rune) bool { return len(d.text) > 0 && d.text[len(d.text)-1] == r }

func (d *draft) applyKey(key, text string) {
	eraseWhile := func(erases func(rune) bool) {
		for !d.cursorMoved && len(d.text) > 0 && erases(d.text[len(d.text)-1]) {
			d.text = d.text[:len(d.text)-1]
		}
	}
	switch key {
	case "ctrl+c":
		*d = draft{}
	case "esc":
		if d.lastKey == "esc" || len(d.text) == 0 {
			d.text = nil
			d.cursorMoved = false
		}
	case "ctrl+u":
		eraseWhile(func(r rune) bool { return r != '\n' })
		if !slices.Contains(d.text, '\n') {
			*d = draft{}
		}
	case "backspace", "ctrl+h":
		if !d.cursorMoved {
			d.text = d.text[:max(0, len(d.text)-1)]
		}
	case "ctrl+w", "alt+backspace":
		eraseWhile(unicode.IsSpace)
		eraseWhile(func(r rune) bool { return !unicode.IsSpace(r) })
	case "up", "ctrl+p", "ctrl+r", "ctrl+y": // these insert text from the history or the kill ring
		d.hasUntrackedText = true
	case "tab":
		d.hasUntrackedText = d.isStarted()
	case "left", "home", "ctrl+a", "ctrl+b", "alt+b", "ctrl+left", "alt+left":
		d.cursorMoved = d.isStarted()
	default:
		if len(d.text) < maxDraftLength {
			d.text = append(d.text, []rune(text)...)
		} else {
			d.cursorMoved = true
		}
	}
}
