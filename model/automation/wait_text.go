package automation

import (
	"slices"

	"magmux/model/effect"
	"magmux/panes/match"
	"magmux/sockapi"
)

// A scanner matches a pane's output against the patterns of its waits. The matching itself is an effect.
type scanner struct {
	// patterns is nil after the waits have changed.
	patterns *match.Set
	// buffer is reused for the next scan.
	buffer []byte
}

type textCondition struct {
	pattern *match.Pattern
	since   *sockapi.Cursor
	// scannedPanes are those whose existing text has been submitted for scanning.
	scannedPanes []sockapi.PaneID
	// lossErr describes earlier lines that could not be searched. With since, it ends the wait unless
	// there is a match in the next remainingScanCount scans, the last of which has the lines that remain.
	lossErr            error
	remainingScanCount int
}

// getTextCondition returns nil if w is another kind of wait.
func (w *wait) getTextCondition() *textCondition {
	condition, _ := w.condition.(*textCondition)
	return condition
}

// check scans the text that p already has. scanOutput scans all later text.
func (c *textCondition) check(w *wait, p pane) {
	if slices.Contains(c.scannedPanes, p.ID) || p.Closed() {
		return
	}
	c.scannedPanes = append(c.scannedPanes, p.ID)
	p.scanner.patterns = nil
	p.Term.SetWatching(true)
	since := sockapi.Cursor(p.Term.GetClearedCursor())
	if c.since != nil {
		since = *c.since
	}
	lines, lostCount := p.Term.GetWatchedLines(int(since))
	if c.since == nil { // a match on the screen is newer, so it comes first
		lines = append(p.Term.GetScreenLines(), lines...)
	} else if !p.Term.HasLines() {
		lines = append(lines, p.Term.GetScreenLines()...)
	}
	p.startScan(match.NewSet(c.pattern), lines)
	if lostCount == 0 {
		return
	}
	c.lossErr = sockapi.Incomplete.Errorf(
		"the pattern may have been missed: %s", describeLostLines(p.Pane, since, lostCount))
	if c.since == nil {
		return
	}
	c.remainingScanCount = p.ExitHoldCount()
	if c.remainingScanCount == 0 {
		p.automation.failWait(w, c.lossErr)
	}
}

// handleFailure adds that the pattern may have been in lines that were not searched.
func (c *textCondition) handleFailure(_ pane, err *sockapi.Error) {
	if c.lossErr != nil && (err.Code == sockapi.Timeout || err.Code == sockapi.PaneDead) {
		err.Message += "; " + c.lossErr.Error()
	}
}

// startScan holds the exit of p until the result is in, because the last line may be the awaited one.
func (p pane) startScan(patterns *match.Set, lines []byte) {
	if len(lines) > 0 && p.session.HasProcess(p.Pane) {
		p.HoldExit()
		p.session.Emit(effect.Scan{Run: p.Run, Patterns: patterns, Lines: lines})
	}
}

func (p pane) listPatterns() (patterns []*match.Pattern) {
	for _, w := range p.waits {
		if condition := w.getTextCondition(); condition != nil {
			patterns = append(patterns, condition.pattern)
		}
	}
	return patterns
}

// invalidatePatterns follows the end of one of the pane's waits.
func (p pane) invalidatePatterns() {
	p.scanner.patterns = nil
	if p.ExitHoldCount() > 0 && p.listPatterns() == nil {
		p.session.Emit(effect.StopScans{Run: p.Run})
	}
}

func (p pane) scanOutput() {
	s := &p.scanner
	if s.patterns == nil {
		patterns := p.listPatterns()
		p.Term.SetWatching(patterns != nil)
		if patterns == nil {
			s.buffer = nil
			return
		}
		s.patterns = match.NewSet(patterns...)
	}
	lines := p.Term.TakeChangedLines(s.buffer)
	s.buffer = nil
	p.startScan(s.patterns, lines)
}

func (p pane) handleScanned(scanned effect.Scanned) {
	p.session.ReleaseExit(p.Pane)
	p.scanner.buffer = scanned.Lines
	for _, found := range scanned.Matches {
		i := slices.IndexFunc(p.waits, func(w *wait) bool {
			condition := w.getTextCondition()
			return condition != nil && condition.pattern == found.Pattern
		})
		if i >= 0 {
			result := p.newWaitResult()
			result.Line, result.Groups = found.Line, found.Groups
			p.automation.resolveWait(p.waits[i], result)
		}
	}
	p.failLossyWaits()
	if !p.Running() && p.ExitHoldCount() == 0 {
		p.checkWaits()
	}
}

// failLossyWaits counts one finished scan for each wait that has lost lines.
func (p pane) failLossyWaits() {
	var failed []*wait
	for _, w := range p.waits {
		if condition := w.getTextCondition(); condition != nil && condition.remainingScanCount > 0 {
			condition.remainingScanCount--
			if condition.remainingScanCount == 0 {
				failed = append(failed, w)
			}
		}
	}
	for _, w := range failed {
		p.automation.failWait(w, w.getTextCondition().lossErr)
	}
}
