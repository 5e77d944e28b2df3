package transcript

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"magmux/panes/agent"
	"magmux/sockapi/nowait"
)

const (
	// promptLag is the longest delay before a prompt reaches a transcript, when only its time identifies it.
	// maxPromptLag is the longest delay on an overloaded machine.
	promptLag, maxPromptLag = 2 * time.Second, 30 * time.Second
	// rebindDelay is how long to wait for a prompt in the bound transcript before searching the others.
	rebindDelay = 500 * time.Millisecond
	// recheckPeriod is how long into a turn a tentative binding is checked at each poll. It is always checked at the
	// end of the turn.
	recheckPeriod = 5 * time.Second
	// statsPerYield is the number of stat calls that take about a millisecond.
	statsPerYield = 256
)

// A tentativeBinding is a binding by prompt. Another agent that received the same prompt may have written it sooner, so
// the binding is confirmed only if no other transcript has that prompt when the turn ends.
type tentativeBinding struct {
	query agent.TranscriptQuery
	// promptAt is the prompt's timestamp in the bound transcript.
	promptAt time.Time
	// isAmbiguous is true while another transcript matches equally well. The binding is then not reported.
	isAmbiguous bool
}

// A candidate is a transcript and one of its exchanges that began after the prompt was entered.
type candidate struct {
	*file
	exchange agent.Exchange
	matches  bool
}

func (r *Reader) hasTurn(query agent.TranscriptQuery) bool {
	return r.bound != nil && r.bound.log.Last().Seq > 0 && r.bound.log.Last().MayStartAfter(query.Since)
}

// search binds the transcript that has this turn's prompt, and reports whether to poll again soon.
func (r *Reader) search(query agent.TranscriptQuery) (searching bool) {
	r.recheckTentative(query)
	if !query.Since.IsZero() && !r.hasTurn(query) {
		// An existing binding is replaced only late, when the agent has clearly started another session.
		if r.bound == nil || query.IsTurnEnding || query.Elapsed > rebindDelay {
			r.bindByPrompt(query)
		}
		if !r.hasTurn(query) {
			return true
		}
	}
	return r.tentative != nil && (r.tentative.isAmbiguous || query.Elapsed < recheckPeriod)
}

func (r *Reader) bindByPrompt(query agent.TranscriptQuery) {
	candidates, openFile := r.findCandidates(query, time.Time{})
	if openFile != nil {
		r.bind(openFile)
		return
	}
	matching := slices.DeleteFunc(slices.Clone(candidates), func(c candidate) bool { return !c.matches })
	if len(matching) == 0 && len(candidates) == 1 && query.IsTurnEnding && r.bound == nil {
		// The screen shows a long paste as a placeholder, and a file that was deleted and recreated has no prompt.
		e := candidates[0].exchange
		if query.Prompt == "" && e.At.Sub(query.Since) < promptLag || e.Prompt == "" && !e.Internal {
			matching = candidates
		}
	}
	// If two transcripts have the prompt, either may be another pane's, and a wrong response is worse than none.
	if len(matching) != 1 || !r.registry.acquire(matching[0].path, registryEntry{r, query.Since}) {
		return
	}
	r.unbind()
	r.bound, r.tentative = matching[0].file, &tentativeBinding{query: query, promptAt: matching[0].exchange.At}
	r.recheckTentative(query)
}

// recheckTentative confirms the tentative binding, drops it, or keeps it until the turn ends.
func (r *Reader) recheckTentative(query agent.TranscriptQuery) {
	g := r.tentative
	if g == nil {
		return
	}
	if g.query.Since.IsZero() {
		g.query = query // another reader made the binding
	} else if g.query.Turn == 0 {
		g.query.Turn = query.Turn
	}
	hasEnded := query.Turn != g.query.Turn || query.Since.IsZero()
	if !hasEnded && !query.IsTurnEnding && !g.isAmbiguous && query.Elapsed > recheckPeriod {
		return
	}
	candidates, openFile := r.findCandidates(g.query, g.promptAt)
	g.isAmbiguous = slices.ContainsFunc(candidates, func(c candidate) bool {
		lag := c.exchange.At.Sub(g.query.Since)
		// The screen is weak evidence: it may show another pane's prompt and not this agent's.
		return c.path != r.bound.path && (c.matches && lag < maxPromptLag || g.query.Prompt == "" && lag < promptLag)
	})
	switch {
	case openFile != nil && openFile.path != r.bound.path:
		r.bind(openFile)
	case openFile != nil, !g.isAmbiguous && (hasEnded || query.IsTurnEnding):
		r.bind(r.bound)
	case hasEnded:
		r.unbind()
	}
}

// findCandidates returns the transcripts that could have the query's prompt, or else the one that the agent has open.
// tentativeAt is the prompt's timestamp in the tentative binding that is being checked, or zero.
func (r *Reader) findCandidates(
	query agent.TranscriptQuery, tentativeAt time.Time,
) (candidates []candidate, openFile *file) {
	var openPaths []string
	for _, p := range r.listProcesses() {
		openPaths = append(openPaths, p.Files...)
	}
	for _, t := range r.readActive(query.Since) {
		c, found := findExchange(query, t)
		if !found {
			continue
		}
		resolved, _ := filepath.EvalSymlinks(t.path)
		if slices.Contains(openPaths, resolved) && (c.matches || r.bound == nil) {
			return nil, t
		}
		// Another pane's tentative binding counts only if one prompt was recorded before the other was entered.
		other := r.registry.get(t.path)
		isOrdered := c.exchange.At.Before(query.Since) ||
			!tentativeAt.IsZero() && tentativeAt.Before(other.tentativeSince)
		isOwned := other.owner != nil && (other.tentativeSince.IsZero() || isOrdered)
		if !isOwned && r.isSameProject(t) {
			candidates = append(candidates, c)
		}
	}
	return candidates, nil
}

// listActivePaths returns the transcripts that were modified at or after since.
func (r *Reader) listActivePaths(since time.Time) (paths []string) {
	for i, path := range r.globTranscripts(filepath.Base(r.store.Pattern)) {
		if i%statsPerYield == statsPerYield-1 {
			nowait.Yield()
		}
		if r.store.Database {
			paths = append(paths, listActiveSessions(path, since)...)
		} else if info, err := os.Stat(path); err == nil && !info.ModTime().Before(since) {
			paths = append(paths, path)
		}
	}
	return paths
}

// readActive returns the transcripts that may have a prompt entered after since, read to their ends.
func (r *Reader) readActive(since time.Time) (files []*file) {
	if r.candidates == nil {
		r.candidates = map[string]*file{}
	}
	for _, path := range r.listActivePaths(since.Add(-promptLag)) {
		t := r.candidates[path]
		if t == nil {
			t, _ = openTail(r.store, path, resumeDepth) // an unreadable transcript is not a candidate
		} else {
			t.readAppended()
		}
		if t != nil {
			r.candidates[path] = t
			files = append(files, t)
		}
	}
	return files
}

// isSameProject reports whether t's working directory is the agent's. It is true if either is unknown.
func (r *Reader) isSameProject(t *file) bool {
	dir := t.log.Dir
	if r.store.ProjectFile != "" {
		dir = strings.TrimSpace(string(readSmallFile(filepath.Join(filepath.Dir(t.path), r.store.ProjectFile))))
	}
	resolved, _ := filepath.EvalSymlinks(dir)
	return dir == "" || r.dir == "" || dir == r.dir || resolved == r.dir
}

// findExchange returns the first of t's new exchanges that has the query's prompt, or else the last of them.
func findExchange(query agent.TranscriptQuery, t *file) (result candidate, found bool) {
	for _, e := range append(slices.Clip(t.unread), t.log.Last()) {
		if e.Seq > 0 && e.MayStartAfter(query.Since) && !result.matches {
			result, found = candidate{t, e, matchesQuery(query, e)}, true
		}
	}
	return result, found
}

// matchesQuery reports whether e has the query's prompt or, if that is empty, a prompt whose start is on the screen.
func matchesQuery(query agent.TranscriptQuery, e agent.Exchange) bool {
	const comparedPrefixSize = 40
	prompt := agent.RemoveWhitespace(e.Prompt)
	if prompt == "" {
		return false
	}
	if query.Prompt == "" {
		return strings.Contains(agent.RemoveWhitespace(query.Screen), prompt[:min(len(prompt), comparedPrefixSize)])
	}
	// Queued prompts are joined as paragraphs, so the exchange has a consecutive range of the query's paragraphs.
	paragraphs := strings.Split(query.Prompt, "\n\n")
	for i := range paragraphs {
		paragraphs[i] = agent.RemoveWhitespace(paragraphs[i])
	}
	for first := range paragraphs {
		rest, isPrefix := prompt, true
		for i := first; i < len(paragraphs) && isPrefix && rest != ""; i++ {
			rest, isPrefix = strings.CutPrefix(rest, paragraphs[i])
		}
		if rest == "" {
			return true
		}
	}
	return false
}
