package transcript

import (
	"cmp"
	"path/filepath"
	"slices"

	"magmux/panes/agent"
	"magmux/panes/program"
)

// maxUnread bounds the exchanges in one agent.TranscriptUpdate.
const maxUnread = 16

// A Reader reads the files of one agent.
type Reader struct {
	store *agent.Store
	// listProcesses returns the agent's processes, parents first.
	listProcesses func() []program.ProcessDetails
	registry      *Registry

	location
	// hint is the hint that location was computed from.
	hint          agent.SessionHint
	processStatus agent.ProcessStatus
	bound         *file
	// tentative is nil unless bound is an unconfirmed binding.
	tentative *tentativeBinding
	// session is the id or path by which bound was found, if any.
	session string
	// reportedPath is the Path of the last update.
	reportedPath string
	// candidates are the transcripts that have been searched for this turn's prompt.
	candidates map[string]*file
}

// NewReader returns a reader for the agent whose processes listProcesses returns.
func NewReader(store *agent.Store, listProcesses func() []program.ProcessDetails, registry *Registry) *Reader {
	return &Reader{store: store, listProcesses: listProcesses, registry: registry}
}

// Close releases the bound transcript.
func (r *Reader) Close() { r.unbind() }

// Poll returns the changes since the last call. searching is true if an expected file or record is still missing.
func (r *Reader) Poll(query agent.TranscriptQuery) (update agent.TranscriptUpdate, searching bool) {
	if r.bound == nil && r.statusFilePath == "" || r.hint != query.SessionHint {
		r.hint = query.SessionHint
		r.updateLocation()
	}
	if r.root == "" {
		return update, true
	}
	if p, ok := agent.ParseProcessStatus(readSmallFile(r.statusFilePath)); ok && p != r.processStatus {
		r.processStatus, update.StatusFile = p, &p
	}
	if r.bound != nil {
		r.bound.readAppended()
	}
	session := cmp.Or(r.processStatus.SessionID, query.Session)
	if session == "" && r.bound == nil {
		session = query.InitialSession
	}
	if session != "" && session != r.session {
		r.bindSession(session)
	}
	switch {
	case r.store.StatusDir != "":
		searching = session == "" || session != r.session && query.Turn != 0
		update.ExpectsTranscript = session != ""
	case r.reportsSession && !query.ReportCleared:
		// An agent that has not reported a session has no transcript, so any match is another pane's.
		searching = session != "" && session != r.session
		update.ExpectsTranscript = session != "" || query.Turn == 0
	default:
		searching = r.search(query)
		update.ExpectsTranscript = r.storeExists()
	}
	if !searching {
		r.candidates = nil
	}
	if r.bound != nil && (r.tentative == nil || !r.tentative.isAmbiguous) {
		r.fillUpdate(&update)
		// A database commit becomes visible only after the last write event that the watcher receives.
		searching = searching || r.store.Database && query.IsTurnEnding && r.bound.log.Last().Outcome == agent.TurnOpen
	}
	r.reportedPath = update.Path
	return update, searching
}

func (r *Reader) fillUpdate(update *agent.TranscriptUpdate) {
	log := r.bound.log
	update.ExpectsTranscript = true
	update.Path = r.bound.path
	update.Exchanges = r.bound.takeUnread()
	update.SessionID, update.Tentative = log.SessionID, r.tentative != nil
	if update.Path != r.reportedPath && update.Exchanges == nil && log.Last().Seq > 0 {
		update.Exchanges = []agent.Exchange{log.Last()} // the tracker discarded it while Path was empty
	}
}

// bindSession binds the transcript with the id or path in session. Until that exists, the agent has none.
func (r *Reader) bindSession(session string) {
	paths := r.findSessionPaths(session)
	if r.bound != nil && slices.Contains(paths, r.bound.path) {
		r.bind(r.bound)
		r.session = session
		return
	}
	if r.store.StatusDir != "" || r.reportsSession {
		r.unbind()
		r.session = ""
	}
	for _, path := range slices.Backward(paths) {
		t, err := openTail(r.store, path, 1)
		if err == nil && (filepath.IsAbs(session) || cmp.Or(t.log.SessionID, session) == session) {
			r.bind(t)
			r.session = session
			return
		}
	}
}

// bind makes t the agent's confirmed transcript.
func (r *Reader) bind(t *file) {
	if r.bound != t {
		r.unbind()
	}
	r.registry.set(t.path, registryEntry{owner: r})
	r.bound, r.tentative = t, nil
}

func (r *Reader) unbind() {
	if r.bound != nil {
		r.registry.release(r.bound.path, r)
	}
	r.bound, r.tentative = nil, nil
}

// listWatchedPaths returns the files whose changes require a Poll.
func (r *Reader) listWatchedPaths(query agent.TranscriptQuery) (paths []string) {
	if r.statusFilePath != "" {
		paths = append(paths, r.statusFilePath)
	}
	switch {
	case r.bound == nil:
	case !r.store.Database:
		paths = append(paths, r.bound.path)
	case query.Turn != 0: // every session writes to the database, which must not wake an idle pane
		database, _ := splitSessionPath(r.bound.path)
		paths = append(paths, database+"-wal")
	}
	return paths
}
