package term

import (
	"cmp"
	"encoding/base64"
	"slices"
	"strings"

	"magmux/panes/grid/codec"
	"magmux/sockapi/sanitize"
)

const (
	// maxPartialNotifications bounds the notifications that await their last chunk. The oldest is dropped.
	maxPartialNotifications = 16
	maxNotificationID       = 256
	notificationIDAlphabet  = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_-+."
)

// A partialNotification collects the chunks of one notification of kitty's protocol, OSC 99.
type partialNotification struct {
	id          string
	title, body chunkedText
	// invalid is set by a chunk that is not base64, or that exceeds maxStatusBytes.
	invalid bool
}

// chunkedText is a text that may have been split either before or after it was encoded.
type chunkedText struct {
	decoded []byte
	// remainder is the incomplete base64 quantum at the end.
	remainder string
}

func (c *chunkedText) appendChunk(payload string, isBase64 bool) (err error) {
	if !isBase64 {
		c.decoded = append(c.decoded, payload...)
		return nil
	}
	encoded := c.remainder + payload
	end := len(encoded) / 4 * 4
	c.remainder = strings.Clone(encoded[end:])
	c.decoded, err = base64.StdEncoding.AppendDecode(c.decoded, []byte(encoded[:end]))
	return err
}

func (c *chunkedText) getText() string {
	// The final padding is optional. A remainder that cannot be decoded holds no whole byte.
	text, _ := base64.RawStdEncoding.AppendDecode(c.decoded, []byte(strings.TrimRight(c.remainder, "=")))
	return string(text)
}

// handleKittyNotification handles OSC 99: https://sw.kovidgoyal.net/kitty/desktop-notifications/.
func (t *Terminal) handleKittyNotification(args, terminator string) {
	metadata, payload, _ := strings.Cut(args, ";")
	id, payloadType := getMetadataValue(metadata, "i="), cmp.Or(getMetadataValue(metadata, "p="), "title")
	if len(id) > maxNotificationID {
		return
	}
	switch payloadType {
	case "?":
		if strings.Trim(id, notificationIDAlphabet) == "" { // the reply must not inject arbitrary input
			t.queueTextReply("\x1b]99;i=" + cmp.Or(id, "0") + ":p=?;o=always:p=title,body" + terminator)
		}
		return
	case "close", "alive":
		return
	}
	notification := t.takePartialNotification(id)
	notification.appendChunk(payloadType, payload, getMetadataValue(metadata, "e=") == "1")
	if getMetadataValue(metadata, "d=") == "0" {
		dropCount := max(0, len(t.partialNotifications)+1-maxPartialNotifications)
		t.partialNotifications = append(slices.Delete(t.partialNotifications, 0, dropCount), notification)
	} else if !notification.invalid {
		t.emitNotification(notification.title.getText(), notification.body.getText())
	}
}

func getMetadataValue(metadata, prefix string) string {
	for pair := range strings.SplitSeq(metadata, ":") {
		if value, found := strings.CutPrefix(pair, prefix); found {
			return value
		}
	}
	return ""
}

// takePartialNotification removes and returns the notification with id, or returns a new one.
func (t *Terminal) takePartialNotification(id string) partialNotification {
	index := slices.IndexFunc(t.partialNotifications, func(n partialNotification) bool { return n.id == id })
	if index < 0 {
		return partialNotification{id: strings.Clone(id)}
	}
	notification := t.partialNotifications[index]
	t.partialNotifications = slices.Delete(t.partialNotifications, index, index+1)
	return notification
}

// appendChunk ignores the payloads of icons and buttons.
func (n *partialNotification) appendChunk(payloadType, payload string, isBase64 bool) {
	var err error
	switch payloadType {
	case "title":
		err = n.title.appendChunk(payload, isBase64)
	case "body":
		err = n.body.appendChunk(payload, isBase64)
	}
	if n.invalid || err != nil || len(n.title.decoded)+len(n.body.decoded) > maxStatusBytes {
		*n = partialNotification{id: n.id, invalid: true}
	}
}

// emitNotification translates to OSC 9, which more terminals support than OSC 99.
func (t *Terminal) emitNotification(title, body string) {
	text := sanitize.SanitizeLine(title + body)
	if title != "" && body != "" {
		text = sanitize.SanitizeLine(title + ": " + body)
	}
	switch {
	case text == "":
	case isConEmuCommand(text):
		t.emitOrdered(Event{Kind: NotificationEvent, Text: "777;notify;;" + text})
	default:
		t.emitOrdered(Event{Kind: NotificationEvent, Text: "9;" + text})
	}
}

func (n *partialNotification) serialize(c *codec.Codec) {
	c.Strings(&n.id, &n.title.remainder, &n.body.remainder)
	c.Bytes(&n.title.decoded)
	c.Bytes(&n.body.decoded)
	c.Flags(&n.invalid)
}

// isConEmuCommand reports whether the text of an OSC 9 starts with a number, as a progress report does.
func isConEmuCommand(text string) bool {
	first, _, _ := strings.Cut(text, ";")
	return strings.Trim(first, "0123456789") == ""
}

// handleNotification handles OSC 9 and OSC 777.
func (t *Terminal) handleNotification(code, text string) {
	first, rest, _ := strings.Cut(text, ";")
	isNotification := code == "9" && !isConEmuCommand(text) || code == "777" && first == "notify" && rest != ""
	if isNotification && len(text) <= maxStatusBytes {
		t.emitOrdered(Event{Kind: NotificationEvent, Text: code + ";" + sanitize.SanitizeLine(text)})
	}
	if state, _, _ := strings.Cut(rest, ";"); code == "9" && first == "4" && len(state) <= 1 {
		t.emitCoalesced(Event{Kind: ProgressEvent, Text: strings.Clone(state)})
	}
}
