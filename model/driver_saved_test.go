package model

import (
	"slices"
	"time"

	"magmux/model/effect"
	"magmux/model/saved"
	"magmux/model/session"
	"magmux/sockapi/expect"
)

// flushSavedSession completes the pending writes, and returns the decoded file without its timestamp.
func (d *driver) flushSavedSession() (s saved.Session) {
	d.t.Helper()
	isAutosaveTimer := func(timer fakeTimer) bool { return timer.delay == autosaveDelay }
	for (d.isSaving || slices.ContainsFunc(d.timers, isAutosaveTimer)) && !d.hasEnded() {
		if d.isSaving {
			d.update(effect.Saved{})
		} else {
			d.advanceClock(autosaveDelay)
		}
	}
	saves := findEffects[effect.Save](d)
	s = saves[len(saves)-1].Session
	if s.Tree == nil {
		return saved.Session{}
	}
	s.SavedAt = time.Time{}
	data, err := saved.Encode(s)
	if err == nil {
		s, err = saved.Decode(data)
	}
	if err != nil {
		d.t.Fatalf("%v", err)
	}
	return s
}

func (d *driver) getSavedPaneIDs() (ids []int) {
	for _, p := range d.flushSavedSession().Panes {
		ids = append(ids, p.ID)
	}
	return ids
}

// encodeSavedFile completes the pending writes, and returns the bytes of the last one.
func (d *driver) encodeSavedFile() []byte {
	d.t.Helper()
	d.flushSavedSession()
	data, err := saved.Encode(findLastEffect[effect.Save](d).Session)
	expect.NoError(d.t, err)
	return data
}

// newRestoreConfig describes a session that is restored from a file with the single pane p.
func newRestoreConfig(p saved.Pane, fallbackDirectories map[string]string) session.Config {
	config := newSavingConfig(&saved.Session{
		Layout: "split", Master: saved.Master{Percent: 50, Count: 1},
		Panes: []saved.Pane{p}, Tree: &saved.Node{Pane: new(0)},
	})
	config.Saving.FallbackDirectories = fallbackDirectories
	return config
}
