package mcp

import (
	"fmt"
	"sync"

	"magmux/sockapi"
)

// maxOverflowBytes bounds the bytes kept. The newest text is kept whatever its size.
const maxOverflowBytes = 32 << 20

// An overflowStore keeps the text truncated from recent results, because the pane's contents may have changed since. A
// handle is a text's number and an offset into it.
type overflowStore struct {
	mu sync.Mutex
	// texts has the newest last, and dropped counts those before its first.
	texts         []string
	dropped, size int
}

func formatHandle(number, offset int) string { return fmt.Sprintf("%d@%d", number, offset) }

func (o *overflowStore) storeText(text string) string {
	o.mu.Lock()
	defer o.mu.Unlock()
	for o.size += len(text); o.size > maxOverflowBytes && len(o.texts) > 0; o.dropped++ {
		o.size -= len(o.texts[0])
		o.texts[0], o.texts = "", o.texts[1:]
	}
	o.texts = append(o.texts, text)
	return formatHandle(o.dropped+len(o.texts), 0)
}

// readPage returns as much as fits in a result, and the handle of what follows, if anything does.
func (o *overflowStore) readPage(handle string) (text, more string, err error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	var number, offset int
	_, err = fmt.Sscanf(handle, "%d@%d", &number, &offset)
	i := number - o.dropped - 1
	if err != nil || i < 0 || i >= len(o.texts) || offset < 0 || offset > len(o.texts[i]) {
		return "", "", sockapi.BadRequest.Errorf("rest: %.40q is not the handle of a recent result", handle)
	}
	const otherFields = 100
	text = fitPrefix(o.texts[i][offset:], maxValueBytes-otherFields)
	offset += len(text)
	if offset < len(o.texts[i]) {
		more = formatHandle(number, offset)
	}
	return text, more, nil
}

func (c *toolCall) readRest(handle string) (any, error) {
	text, more, err := c.overflow.readPage(handle)
	c.hasPaneText = true
	if more != "" {
		c.advice = "For what follows, call read_pane with rest set to more."
	}
	return struct {
		Text string `json:"text"`
		More string `json:"more,omitempty"`
	}{text, more}, err
}
