package agent

import (
	"cmp"
	"encoding/base64"
	"slices"
	"strings"
	"time"

	"magmux/sockapi/sanitize"
)

// maxTasks bounds the background tasks that are tracked.
const maxTasks = 64

var reportedStates = map[string]state{
	"working": stateBusy, "blocked": stateBlocked, "idle": stateStopped, "done": stateDone, "error": stateFailed,
}

// HandleStatusReport applies the body of a program's status report (OSC 7501).
func (t *Tracker) HandleStatusReport(now time.Time, body string) {
	t.now = now
	fields := parseReportFields(body)
	state, isClear := reportedStates[fields["state"]], fields["state"] == "clear"
	id := fields["id"]
	// Codex reports a first-run dialog as a task, before it has reported any state of its own.
	opensStartupDialog := state == stateBlocked && !t.status.IsPresent()
	isStartupDialog := opensStartupDialog || id == t.startupDialogID && t.status == Blocked && t.turn == nil
	switch {
	case id != "" && !isStartupDialog && (isClear || state != stateUnknown):
		t.updateTask(id, state)
	case isClear && t.status == Blocked && t.turn == nil && t.adapter != nil: // a first-run dialog has been answered
		t.status, t.detectedAt = Starting, now
		t.question, t.dialog = "", dialog{}
		t.reportedState = stateUnknown
		t.editor.unblockedAt = now
		t.logSignal(Report, "the dialog has closed")
	case isClear && t.status.IsPresent():
		t.handleReportCleared()
	case state != stateUnknown:
		a := findAdapterByAppName(fields["app"])
		if t.repeatsSuspendedOutcome(state) && t.restoreSuspended(a) {
			return
		}
		if !t.status.IsPresent() {
			t.beginInstance(a, Report)
			t.startupDialogID = id
		}
		t.name = cmp.Or(truncateLabel(sanitize.SanitizeLine(fields["app"])), t.name)
		if state == stateBlocked {
			kind := fields["kind"]
			t.editor.textRequested = kind == "question" || kind == "auth"
			// Claude Code reports a rejected API key in this way, with no dialog, and accepts the next prompt. If the
			// rejection is quick, no working report precedes it.
			hasPrompt := t.status == Working || t.turn != nil && !strings.HasPrefix(t.turn.Prompt, "/")
			if kind == "auth" && t.editor.current.isInputBox() && (hasPrompt || t.reportedState == stateFailed) {
				state = stateFailed
			}
		}
		repeated := state == t.reportedState
		t.reportedState = state
		if state == stateBlocked {
			t.dialog = dialog{} // the reported question takes precedence over the screen's text
		}
		// An agent with background work keeps reporting "working".
		if repeated && state > stateBlocked || repeated && state == stateBusy && t.hasBackgroundWork && t.turn == nil {
			return
		}
		text := decodeBase64Text(fields["msg"])
		if t.adapter != nil && t.adapter.reportsSessionName && (state == stateBusy || state == stateDone) {
			text = ""
		}
		t.applyStateSignal(stateSignal{signal: Report, state: state, text: text, background: len(t.tasks) > 0})
	}
}

// updateTask records the state of task id, which is stateUnknown if the task was cleared. Ids are paths, and clearing a
// task also clears its descendants.
func (t *Tracker) updateTask(id string, reported state) {
	t.tasks = slices.DeleteFunc(t.tasks, func(task string) bool {
		return task == id || reported == stateUnknown && strings.HasPrefix(task, id+"/")
	})
	if (reported == stateBusy || reported == stateBlocked) && len(t.tasks) < maxTasks {
		t.tasks = append(t.tasks, id)
	}
	t.logSignal(Report, "%d background tasks", len(t.tasks))
	if t.hasBackgroundWork && len(t.tasks) == 0 {
		t.hasBackgroundWork = false
		if t.reportedState == stateBusy {
			t.markWorking(Report)
		}
	}
}

func parseReportFields(body string) map[string]string {
	fields := map[string]string{}
	for field := range strings.SplitSeq(body, ":") {
		key, value, _ := strings.Cut(field, "=")
		fields[key] = value
	}
	return fields
}

func decodeBase64Text(encoded string) string {
	text, _ := base64.RawStdEncoding.DecodeString(strings.TrimRight(encoded, "="))
	return strings.ToValidUTF8(string(text), "")
}
