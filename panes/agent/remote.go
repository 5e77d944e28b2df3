package agent

import "slices"

// detectRemoteAgent detects an agent that sends no reports and whose process is not visible, as over ssh. The agent is
// present once it sets its title, which precedes its input box and any first-run dialog. It has exited when the title
// changes, or when both the input box and bracketed paste disappear: a killed agent does not reset its title.
func (t *Tracker) detectRemoteAgent() {
	title, isPasteEnabled := t.screen.Title(), t.screen.InputModes().BracketedPaste
	isNewTitle := title != t.previousTitle
	if isNewTitle {
		t.previousTitle, t.titleOwner = title, findTitleOwner(title)
	}
	if t.isFoundOnlyByTitle() {
		hasClosed := !isPasteEnabled && t.status != Starting && !t.adapter.findInput(t.readFrame()).isInputBox()
		if hasClosed || t.titleOwner != t.adapter {
			t.endInstance(Title)
		}
		return
	}
	a := t.titleOwner
	if a == nil || t.status.IsPresent() || t.inForeground {
		return
	}
	// An agent that is restarted after being killed sets an unchanged title.
	if isNewTitle || isPasteEnabled && t.screen.SyncUpdateID() == 0 && a.findInput(t.readFrame()).isInputBox() {
		t.beginInstance(a, Title)
		t.foundByTitle, t.title = true, ""
	}
}

func (t *Tracker) isFoundOnlyByTitle() bool {
	return t.foundByTitle && t.pid == 0 && t.status.IsPresent() && t.adapter.matchesTitle != nil
}

// isWaitingForPasteMode reports whether a remote agent may have drawn an input box that it does not read yet.
func (t *Tracker) isWaitingForPasteMode() bool {
	return t.status == Starting && t.isFoundOnlyByTitle() && !t.screen.InputModes().BracketedPaste
}

func findTitleOwner(title string) *Adapter {
	index := slices.IndexFunc(adapters, func(a *Adapter) bool { return a.matchesTitle != nil && a.matchesTitle(title) })
	if index < 0 {
		return nil
	}
	return adapters[index]
}
