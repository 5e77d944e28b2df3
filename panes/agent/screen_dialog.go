package agent

import (
	"cmp"
	"slices"
	"time"
)

// An unreported dialog is detected as a screen on which the input box does not have the focus. The delays are longer
// than a redraw.
const (
	// knownDialogDelay is for a screen that is recognized as a dialog, and unknownScreenDelay for any other.
	knownDialogDelay   = 300 * time.Millisecond
	unknownScreenDelay = 2 * time.Second
)

// getDialogTime returns when the screen counts as a dialog, or zero if it does not become one.
func (t *Tracker) getDialogTime() time.Time {
	switch e := &t.editor; {
	case !t.status.IsPresent() || e.current.isInputBox():
	case e.unblockedAt.After(e.changedAt) && (e.showsDialog || e.wasSeen && !e.isBlank):
		return e.unblockedAt.Add(unknownScreenDelay)
	case e.showsDialog:
		return e.changedAt.Add(knownDialogDelay)
	case e.wasSeen && !e.isBlank && t.screen.InputModes().BracketedPaste: // an agent that exits turns the mode off
		return e.changedAt.Add(unknownScreenDelay)
	}
	return time.Time{}
}

func (t *Tracker) isDialogOnScreen() bool { return t.isDue(t.getDialogTime()) }

// IsDialogVisible reports whether keys go to a dialog, including one that is too new to change the status.
func (t *Tracker) IsDialogVisible() bool {
	return t.status == Blocked || t.status.IsPresent() && t.editor.showsDialog
}

// getScreenDialogDeadline returns when updateScreenDialog has to open or close a dialog, or zero.
func (t *Tracker) getScreenDialogDeadline() time.Time {
	e := &t.editor
	switch {
	case t.dialog.signal == Screen && e.current.isInputBox() && t.dialog.hasResponse:
		return e.changedAt.Add(knownDialogDelay) // the choice may continue the turn
	case t.dialog.signal == Screen && (e.current.isInputBox() || !e.wasSeen && !e.showsDialog):
		return e.changedAt
	case t.status == Blocked || t.IsTurnClosing():
		return time.Time{}
	case t.status == Working && (t.authority > Screen || !e.showsMenu):
		// a picker or a viewer does not stop the work, and higher-ranked signals report other dialogs
		return time.Time{}
	}
	return t.getDialogTime()
}

func (t *Tracker) updateScreenDialog() {
	isDue, isOpen := t.isDue(t.getScreenDialogDeadline()), t.dialog.signal == Screen
	switch {
	case isDue && isOpen:
		t.closeDialog()
	case isDue:
		t.openDialog(dialog{signal: Screen, statusAfterClose: t.status}, t.readQuestion())
	case isOpen && !t.editor.current.isInputBox():
		t.updateDialog(Screen, t.readQuestion())
	}
}

func (t *Tracker) readQuestion() string { return cmp.Or(extractDialogText(t.readRows()), "a dialog") }

// delayForDialog returns deadline, or the time at which the screen counts as a dialog if that is later.
func (t *Tracker) delayForDialog(deadline time.Time) time.Time {
	return slices.MaxFunc([]time.Time{deadline, t.getDialogTime()}, time.Time.Compare)
}

// delayCloseForDialog is delayForDialog for the end of a turn, after which a menu may be about to open.
func (t *Tracker) delayCloseForDialog(deadline time.Time) time.Time {
	a, menuTime := t.adapter, t.turn.EndedAt.Add(knownDialogDelay)
	if menuTime.After(deadline) && a != nil && a.mayEndAtMenu != nil && a.mayEndAtMenu(t.readRows()) {
		deadline = menuTime
	}
	return t.delayForDialog(deadline)
}

// blockAnsweredTurn keeps a turn that has its response open until the dialog on the screen closes.
func (t *Tracker) blockAnsweredTurn() {
	t.turn.closing, t.turn.deferred = nil, nil
	t.openDialog(dialog{signal: Screen, statusAfterClose: Finished, hasResponse: true}, t.readQuestion())
}
