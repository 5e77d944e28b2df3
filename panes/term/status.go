package term

import "strings"

// maxStatusBytes bounds a status report or a notification.
const maxStatusBytes = 16 << 10

// handleStatusReport handles OSC 7501.
func (t *Terminal) handleStatusReport(report string) {
	switch {
	case strings.HasPrefix(report, "?"):
		t.queueTextReply("\x1b]7501;?\x1b\\")
	case len(report) <= maxStatusBytes:
		t.emitOrdered(Event{Kind: StatusEvent, Text: report})
	}
}
