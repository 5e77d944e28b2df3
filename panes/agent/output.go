package agent

import (
	"time"
)

// HandleOutput must be called after each batch of the pane's output. With no agent and no open turn, it only compares a
// few fields.
func (t *Tracker) HandleOutput(now time.Time) {
	t.now, t.outputAt = now, now
	t.detectRemoteAgent()
	switch {
	case t.status.IsPresent():
		t.readScreen()
	case t.turn != nil:
		t.updatePlainTurn()
	case t.signal == Silence:
		t.signal = NoSignal
		t.logSignal(Silence, "output has resumed")
	}
}

func (t *Tracker) readScreen() {
	a := t.adapter
	if a == nil || t.isWaitingForPasteMode() {
		return
	}
	if t.screen.SyncUpdateID() != 0 {
		t.readTitle()
		return
	}
	f := t.readFrame()
	if t.canDetectInputBox() {
		t.readInput(f)
		t.updateScreenDialog()
	}
	t.readTitle()
	t.checkPromptRestored()
	if t.isWaitingForDialog() && isMenu(extractDialogText(f.rows)) {
		t.emitBlockedTurn()
	}
	if a.parseScreen != nil && t.authority <= Screen && !t.isLoadingHistory() {
		if update := a.parseScreen(f); update.state != stateUnknown && update.state != t.screenState {
			update.signal, t.screenState = Screen, update.state
			t.applyStateSignal(update)
		}
	}
}

func (t *Tracker) readTitle() {
	a, title := t.adapter, t.screen.Title()
	if title == t.title || a.parseTitle == nil {
		return
	}
	update := a.parseTitle(title)
	if t.status == Starting && update.state == stateInactive && t.canDetectInputBox() && !t.editor.wasSeen {
		return // the agent sets its title before it draws its input box
	}
	if update.state == stateInactive && t.isLoadingHistory() {
		return
	}
	hasChanged := title != "" && (update.state != a.parseTitle(t.title).state || t.title == "")
	if hasChanged && (update.state != stateBusy || t.hasReceivedPrompt || !a.isBusyAtStartup) {
		update.signal = Title
		t.applyStateSignal(update)
	}
	t.title = title
}
