package mock

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"net/http"
	"regexp"
	"time"
)

const defaultGap = 20 * time.Millisecond

var spacedWord = regexp.MustCompile(`\s*\S+`)

// stream writes server-sent events. It does nothing after the client disconnects.
type stream struct {
	ctx    context.Context
	w      http.ResponseWriter
	serial int
	err    error
}

// newID returns an identifier that no other reply uses.
func (s *stream) newID(prefix string) string {
	return fmt.Sprintf("%s_%d", prefix, s.serial)
}

func (s *stream) sleep(d time.Duration) {
	select {
	case <-time.After(d):
	case <-s.ctx.Done():
		s.err = s.ctx.Err()
	}
}

// paceWords yields the words of the reply, with a delay before each.
func (s *stream) paceWords(reply Reply) iter.Seq[string] {
	return func(yield func(string) bool) {
		for _, word := range spacedWord.FindAllString(reply.Text, -1) {
			s.sleep(cmp.Or(reply.Gap, defaultGap))
			if s.err != nil || !yield(word) {
				return
			}
		}
	}
}

// send writes one event; Gemini's have no name.
func (s *stream) send(name string, event any) {
	if s.err != nil {
		return
	}
	if name != "" {
		name = "event: " + name + "\n"
	}
	_, s.err = fmt.Fprintf(s.w, "%sdata: %s\n\n", name, mustMarshal(event))
	if s.err == nil {
		s.err = http.NewResponseController(s.w).Flush()
	}
}
