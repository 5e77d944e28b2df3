package persist

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"magmux/model/command"
	"magmux/model/effect"
	"magmux/model/event"
	"magmux/model/saved"
	"magmux/panes"
	"magmux/sockapi"
)

func (p *Persist) startWrite() {
	if !p.isDirty || p.isWriting {
		return
	}
	s := p.session
	snapshot := p.addReservedPanes(p.pendingSnapshot)
	snapshot.SavedAt = s.Now().UTC().Truncate(time.Second)
	s.Emit(effect.Save{Path: s.Config.Saving.Path, Session: snapshot, PreserveExisting: p.isFileForeign})
	p.writeCount++
	p.isDirty, p.isWriting = false, true
	p.activeCallers, p.queuedCallers = p.queuedCallers, nil
}

func (p *Persist) finishWrite(result effect.Saved) {
	s, path, err := p.session, p.session.Config.Saving.Path, result.Err
	_, isUnusable := errors.AsType[*saved.UnusableFileError](err)
	p.isFileForeign = isUnusable || p.isFileForeign && err != nil
	p.isWriting = false
	if err != nil {
		err = fmt.Errorf("this session is not saved: %w", err)
	}
	switch isUserWaiting := slices.ContainsFunc(p.activeCallers, event.Origin.IsUser); {
	case err != nil && (isUserWaiting || p.lastErr == nil):
		s.ShowNotice(panes.Failure, err.Error())
	case err == nil && (isUserWaiting || p.lastErr != nil):
		s.ShowNotice(panes.Success, "saved to "+path)
	}
	for _, origin := range p.activeCallers {
		if !origin.IsUser() {
			s.Reply(origin, &sockapi.SaveResult{Path: path, Panes: result.Panes}, err)
		}
	}
	p.lastErr, p.activeCallers = err, nil
	s.Publish(event.SaveCompleted{WriteNumber: p.writeCount, Err: err})
	p.startWrite()
}

// writeFinal starts the last write, whose failure the event loop reports.
func (p *Persist) writeFinal() {
	// A pane that was arriving stays with its owner, so it must leave the file.
	p.isDirty = p.isDirty || p.lastErr != nil || p.transfers.HasIncomingPanes()
	p.isWriting = false
	p.startWrite()
}

func (p *Persist) failCallers(err error) {
	for _, origin := range slices.Concat(p.activeCallers, p.queuedCallers) {
		p.session.Reply(origin, nil, err)
	}
}

// CanWrite reports whether the session has a file of its own.
func (p *Persist) CanWrite() bool { return p.isEnabled() && !p.isFileForeign }

// SaveNow writes the current structure, and returns the number of the write that will have it.
func (p *Persist) SaveNow() (writeNumber int) {
	writeNumber = p.writeCount + 1
	p.captureStructure()
	p.acceptLatest()
	p.startWrite()
	return writeNumber
}

// Flush starts any delayed write, and reports whether the file is up to date. If not, event.SaveCompleted follows.
func (p *Persist) Flush() (isCurrent bool) {
	p.startWrite()
	return !p.isWriting
}

func (p *Persist) handleSave(c *command.Context, _ *sockapi.None) (*sockapi.SaveResult, error) {
	if err := p.checkEnabled(); err != nil {
		return nil, err
	}
	p.queuedCallers = append(p.queuedCallers, c.Origin)
	for _, pane := range p.session.ResolveIDs(p.members) {
		p.states.GetOrCreate(pane.ID).recordDirectory(pane)
	}
	p.SaveNow()
	return nil, command.ErrReplyDeferred
}

func (p *Persist) showPath(*command.Context) error {
	if err := cmp.Or(p.checkEnabled(), p.lastErr); err != nil {
		return err
	}
	config := &p.session.Config
	p.session.ShowNotice(panes.Info, "magmux attach "+config.Name()+" restores this session from "+config.Saving.Path)
	return nil
}

// reportToUser shows a terminal that has just attached what happened without one.
func (p *Persist) reportToUser() {
	if p.lastErr != nil {
		p.session.ShowNotice(panes.Failure, p.lastErr.Error())
		p.isDirty = true
		p.startWrite()
	} else if len(p.restoreWarnings) > 0 {
		p.session.ShowNotice(panes.Warning, strings.Join(p.restoreWarnings, "; "))
		p.restoreWarnings = nil
	}
}
