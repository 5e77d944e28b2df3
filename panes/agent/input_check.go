package agent

import (
	"cmp"
	"fmt"
	"strings"
	"time"
)

// An Input is a kind of input from a writer that does not see the pane's screen.
type Input uint8

const (
	// DriverText is a driver's text.
	DriverText Input = iota
	// ForcedText is a driver's text that may go to a dialog's text field, or to the input box in shell mode.
	ForcedText
	// SubmitKeys are the keys after a driver's text, such as the Enter that submits it.
	SubmitKeys
	// DriverKeys are named keys with no text before them, with which a driver answers a dialog.
	DriverKeys
	// SyncedInput is what the user types into another pane while sync is on.
	SyncedInput
)

// An Action is what a writer must do with its input.
type Action uint8

const (
	// Write means that the input may be written now.
	Write Action = iota
	// Wait means that there is no evidence yet of where the input would go.
	Wait
	// Refuse means that the input would go somewhere other than the input box.
	Refuse
)

// A Decision is an Action and, unless that is Write, a reason. Reason is a predicate whose subject is the pane.
type Decision struct {
	Action Action
	Reason string
}

// CheckInput decides whether input may be written. All input is checked, except the user's in the focused pane. Text
// requires evidence of where it would go: the screen of a supported agent, or the reports of any other.
func (t *Tracker) CheckInput(input Input) Decision {
	switch {
	case input == DriverKeys && (t.isWaitingForDialog() || t.isKeyGuardActive()):
		return Decision{Wait, "has a dialog that does not take keys yet"}
	case input == DriverKeys:
		return Decision{}
	case t.status == Exited && t.inForeground && input == DriverText:
		return Decision{Wait, "has an agent that has closed its input box and still has the keyboard"}
	case t.isWaitingForLauncher && input == DriverText:
		return Decision{Wait, "has a command that has not started its agent (force types ahead)"}
	case !t.status.IsPresent():
		return Decision{}
	case t.status == Starting:
		return Decision{Wait, "has an agent that is still starting"}
	case t.isWaitingForDialog():
		return Decision{Wait, "has an agent that is opening a dialog"}
	case t.status == Blocked:
		return t.checkDialogInput(input)
	case input != SyncedInput && (t.IsTurnClosing() || t.isWaitingForPromptRestore()):
		return Decision{Wait, "has an agent that is still ending its last turn"}
	case !t.canDetectInputBox():
		return Decision{}
	}
	return t.checkScreenInput(input)
}

func (t *Tracker) checkDialogInput(input Input) Decision {
	isForField := input == ForcedText || input == SubmitKeys && t.editor.typedFocus == focusField
	switch {
	case !isForField:
		return Decision{Refuse, "is at a dialog, which text could answer (keys pass): " + t.question}
	case t.isKeyGuardActive():
		return Decision{Wait, "has a dialog that does not take input yet"}
	case !t.hasFocusedField():
		return Decision{Refuse, "is at a dialog with no focused text field (keys pass): " + t.question}
	case !t.canDetectInputBox():
		return Decision{}
	}
	return t.checkScreenInput(input)
}

func (t *Tracker) hasFocusedField() bool {
	if t.reportedState == stateBlocked && !t.editor.textRequested && !t.editor.wasSeen {
		return false // in an unrecognized layout, the cursor at a permission dialog may be in an option field
	}
	if t.canDetectInputBox() {
		return t.editor.current.focus == focusField
	}
	return t.editor.textRequested && t.screen.Cursor().Visible && !isMenu(extractDialogText(t.readRows()))
}

func (t *Tracker) checkScreenInput(input Input) Decision {
	e := &t.editor
	allowsField := input == ForcedText || input == SubmitKeys && e.typedFocus == focusField
	switch {
	case !e.current.isInputBox() && (e.current.focus != focusField || !allowsField):
		return Decision{Wait, "shows no input box that has the keyboard"}
	case !t.screen.InputModes().BracketedPaste: // text would be keys, and a space answers Gemini CLI's trust dialog
		return Decision{Wait, "has not turned on bracketed paste"}
	case input == SyncedInput: // synced input cannot wait, so the last complete frame decides
		return Decision{}
	case t.screen.SyncUpdateID() != 0:
		return Decision{Wait, "has not finished drawing its screen"}
	case e.pendingEcho == awaitEmpty:
		return Decision{Wait, "has earlier text in its input box"}
	case e.pendingEcho != awaitNothing:
		return Decision{Wait, "has not shown the text that was typed"}
	case input == SubmitKeys:
		return t.checkCompletion()
	// residual input is erased first, and the text is then checked again
	case input == ForcedText, e.hasTypedText, t.hasResidualInput():
	case e.current.focus == focusShell:
		return Decision{Refuse, "is in shell mode, where text would run as a command (force types anyway)"}
	case strings.TrimSpace(e.current.text) != "":
		return Decision{Wait, "has other text in its input box, which ctrl-u erases and force adds to"}
	}
	return Decision{}
}

// checkCompletion refuses the Enter that would run a command other than the one that was typed.
func (t *Tracker) checkCompletion() Decision {
	if t.adapter.findCompletion == nil {
		return Decision{}
	}
	typed, completion := t.editor.current.text, t.adapter.findCompletion(t.readFrame())
	if completion == "" || completion == typed {
		return Decision{}
	}
	return Decision{Refuse, fmt.Sprintf("would complete %q to the command %s", typed, completion)}
}

// completionTriggers start the words for which an agent opens a list of files, skills, emoji or commands.
const completionTriggers = "@$#:/"

// PrepareText appends a space to text if Enter would otherwise select a completion or insert a line break. It removes
// trailing line breaks, after which the cursor's row would show no echo.
func (t *Tracker) PrepareText(text string) string {
	if !t.status.IsPresent() || t.adapter == nil || t.status == Blocked {
		return text
	}
	text = cmp.Or(strings.TrimRight(text, "\r\n"), text)
	lastWord := text[strings.LastIndexAny(text, " \t\r\n")+1:]
	opensList := strings.IndexAny(lastWord, completionTriggers) == 0
	runsFromList := t.adapter.findCompletion != nil && lastWord == text && strings.HasPrefix(text, "/")
	// If a dialog opens before the paste arrives, Gemini CLI treats a lone digit or space as an option's key.
	isOptionKey := len(text) == 1 && strings.Contains(" 0123456789", text)
	if isOptionKey || opensList && !runsFromList || t.adapter.backslashContinues && strings.HasSuffix(text, `\`) {
		return text + " "
	}
	return text
}

// getEarliest returns the earliest of the times that are not zero, or zero.
func getEarliest(times ...time.Time) (earliest time.Time) {
	for _, candidate := range times {
		if !candidate.IsZero() && (earliest.IsZero() || candidate.Before(earliest)) {
			earliest = candidate
		}
	}
	return earliest
}
