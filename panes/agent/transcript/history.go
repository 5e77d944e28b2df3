package transcript

import (
	"path/filepath"
	"slices"

	"magmux/panes/agent"
)

// ReadLastExchanges returns the last count exchanges of a transcript's session, oldest first.
func ReadLastExchanges(store *agent.Store, path string, count int) ([]agent.Exchange, error) {
	template := file{store: store, path: path, maxUnreadCount: count, skipsInternal: true}
	t, err := readTail(template, count)
	if err != nil {
		return nil, err
	}
	exchanges := t.takeUnread()
	for _, template.path = range listOtherFiles(t) {
		other, err := readTail(template, count)
		if err == nil && other.log.SessionID == t.log.SessionID {
			exchanges = append(other.takeUnread(), exchanges...)
			slices.SortStableFunc(exchanges, func(a, b agent.Exchange) int { return a.At.Compare(b.At) })
		}
	}
	for i := range len(exchanges) - 1 {
		if exchanges[i].Outcome == agent.TurnOpen { // a later prompt superseded it
			exchanges[i].Outcome = agent.TurnInterrupted
		}
	}
	return exchanges[max(0, len(exchanges)-count):], nil
}

// listOtherFiles returns the other files that may belong to t's session: a resumed Gemini continues in a new file.
func listOtherFiles(t *file) []string {
	id, length := t.log.SessionID, t.store.NameIDLength
	if length == 0 || len(id) < length {
		return nil
	}
	pattern := filepath.Join(escapeGlob(filepath.Dir(t.path)), "*"+escapeGlob(id[:length])+".jsonl")
	paths, _ := filepath.Glob(pattern) // the pattern is well formed
	return slices.DeleteFunc(paths, func(path string) bool { return path == t.path })
}
