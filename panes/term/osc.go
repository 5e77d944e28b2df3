package term

import (
	"encoding/base64"
	"strings"

	"magmux/sockapi/sanitize"
)

const (
	maxTitleBytes = 1024
	maxTitleStack = 10
	maxLinkBytes  = 4096
)

func (t *Terminal) runOSC(body, terminator string) {
	switch code, args, _ := strings.Cut(body, ";"); code {
	case "0", "2":
		t.setTitle(args)
	case "7":
		t.setDirectory(args)
	case "8":
		t.setLink(args)
	case "52":
		t.copyToClipboard(args)
	case "9", "777":
		t.handleNotification(code, args)
	case "99":
		t.handleKittyNotification(args, terminator)
	case "133":
		t.handleShellMark(args)
	case "7501":
		t.handleStatusReport(args)
	case "7577":
		t.emitCoalesced(Event{Kind: ResumeCommandEvent, Text: args})
	default:
		t.runColorOSC(code, args, terminator)
	}
}

func (t *Terminal) setTitle(title string) {
	t.title = strings.Clone(sanitize.SanitizeLine(strings.ToValidUTF8(title[:min(len(title), maxTitleBytes)], "")))
}

func (t *Terminal) setLink(link string) {
	if _, uri, _ := strings.Cut(link, ";"); uri == "" || len(link) > maxLinkBytes {
		link = ""
	}
	t.style.Link = sanitize.SanitizeLine(link)
	t.updatePen()
}

// copyToClipboard handles OSC 52. It ignores a request to read the clipboard, "?".
func (t *Terminal) copyToClipboard(args string) {
	_, encoded, _ := strings.Cut(args, ";")
	if text, err := base64.RawStdEncoding.DecodeString(strings.TrimRight(encoded, "=")); err == nil && len(text) > 0 {
		t.emitCoalesced(Event{Kind: CopyEvent, Text: string(text)})
	}
}
