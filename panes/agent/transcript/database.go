package transcript

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"magmux/panes/agent"
	"magmux/panes/agent/transcript/sqlite"
	"magmux/sockapi/nowait"
)

// opencode keeps every session in one SQLite database. A transcript there has the path DATABASE#SESSION, and
// its lines are its messages, each with its parts.

const (
	sessionSeparator = "#"

	sessionByID       = "sqlite_autoindex_session_1"
	messagesBySession = "message_session_time_created_id_idx"
	partsByMessage    = "part_message_id_id_idx"
)

func splitSessionPath(path string) (database, session string) {
	index := strings.LastIndex(path, sessionSeparator)
	return path[:max(0, index)], path[index+1:]
}

// A messageKey orders the messages of a session.
type messageKey struct {
	createdAt int64
	id        string
}

func (k messageKey) isAfter(other messageKey) bool {
	return k.createdAt > other.createdAt || k.createdAt == other.createdAt && k.id > other.id
}

type message struct {
	messageKey
	agent.MessageState
	line []byte
}

// listActiveSessions returns the paths of the sessions that have a message created after since.
func listActiveSessions(database string, since time.Time) (paths []string) {
	err := sqlite.Read(database, func(s *sqlite.Snapshot) {
		paths = nil
		for row := range s.Select("message", "session_id", "time_created").ScanBackward() {
			if row[1].Integer < since.UnixMilli() {
				break
			}
			if path := database + sessionSeparator + row[0].Text; !slices.Contains(paths, path) {
				paths = append(paths, path)
			}
		}
	})
	if err != nil {
		return nil
	}
	return paths
}

// readMessages returns the messages of session that follow after, limited to the last maxPrompts prompts.
func readMessages(s *sqlite.Snapshot, session string, after messageKey, maxPrompts int) (messages []message) {
	table, parts := s.Select("message", "time_created", "id", "data"), s.Select("part", "data")
	size := 0
	for _, rowID := range slices.Backward(table.FindRowIDs(messagesBySession, session)) {
		row := table.ReadRow(rowID)
		m := message{messageKey: messageKey{row[0].Integer, row[1].Text}}
		if !m.isAfter(after) || maxPrompts == 0 || size > maxTailSize {
			break
		}
		var partData []string
		for _, partID := range parts.FindRowIDs(partsByMessage, m.id) {
			partData = append(partData, parts.ReadRow(partID)[0].Text)
		}
		m.line = fmt.Appendf(nil, `{"id":%q,"message":%s,"parts":[%s]}`, m.id, row[2].Text, strings.Join(partData, ","))
		m.MessageState = agent.ParseMessageState(m.line)
		if m.IsPrompt {
			maxPrompts--
		}
		size += len(m.line)
		messages = append(messages, m)
		nowait.Yield()
	}
	slices.Reverse(messages)
	return messages
}

// readSession adds the session's new messages to the log, limited to the last maxPrompts prompts.
func (t *file) readSession(maxPrompts int) error {
	database, session := splitSessionPath(t.path)
	var messages []message
	var directory string
	var isTopLevel bool
	err := sqlite.Read(database, func(s *sqlite.Snapshot) {
		sessions := s.Select("session", "directory", "parent_id")
		for _, rowID := range sessions.FindRowIDs(sessionByID, session) {
			row := sessions.ReadRow(rowID)
			directory, isTopLevel = row[0].Text, row[1].Text == ""
		}
		messages = readMessages(s, session, t.lastMessage, maxPrompts)
	})
	if err != nil {
		return err
	}
	if !isTopLevel {
		return fmt.Errorf("%s has no top-level session %s", database, session)
	}
	t.log.Dir, t.log.SessionID = directory, session
	t.addMessages(messages)
	return nil
}

// addMessages adds messages to the log in order. Rows can be updated, so it stops at the first that is not final.
func (t *file) addMessages(messages []message) {
	defer t.collectChanged()
	for i, m := range messages {
		// A prompt's parts are written after the prompt, and a response that a crash left incomplete stays incomplete.
		isFinal := m.IsComplete ||
			slices.ContainsFunc(messages[i+1:], func(later message) bool { return later.IsAnswer })
		if isFinal || m.IsAnswer {
			t.log.AddLine(m.line)
		}
		if !isFinal {
			return
		}
		t.lastMessage = m.messageKey
	}
}
