package main

import (
	"os"
	"path/filepath"

	"magmux/model/saved"
	"magmux/model/saved/store"
	"magmux/model/session"
	"magmux/panes/proc"
	"magmux/sockapi"
)

// configureSaving enables autosave for a persistent session, and loads its saved state if there is any.
func configureSaving(f *sessionFlags, config *session.Config) {
	if !config.Persistent {
		return
	}
	stateDir, err := sockapi.GetStateDirectory()
	if err != nil {
		printWarning("this session will not be saved: " + err.Error())
		return
	}
	saving := session.Saving{
		Path: store.GetPath(stateDir, config.Sock), CommandDir: config.Dir, HasLayoutFlag: f.settings.layout != "",
	}
	saving.Restore, err = store.Read(saving.Path)
	if config.Wait || config.Timeout > 0 { // restored shells would never finish
		if saving.Restore != nil || err != nil {
			printWarning("a run with -w or --timeout neither restores nor modifies the saved session")
		}
		return
	}
	saving.Unusable = err != nil
	if saving.Unusable {
		printWarning("starting a new, unsaved session: " + err.Error())
	}
	if saving.Restore != nil {
		restoreWorkingDirectory(saving.Restore.Dir, f, config)
		saving.FallbackDirectories = findFallbackDirectories(saving.Restore)
	}
	config.Saving = saving
}

// restoreWorkingDirectory changes to dir if it still exists. Relative --results and --log-dir paths keep their meaning.
func restoreWorkingDirectory(dir string, f *sessionFlags, config *session.Config) {
	if os.Chdir(dir) != nil {
		return
	}
	for _, path := range []*string{&f.results, &f.logDir} {
		if *path != "" && !filepath.IsAbs(*path) {
			*path = filepath.Join(config.Dir, *path)
		}
	}
	config.Dir = dir
}

// findFallbackDirectories maps each inaccessible directory of s to its nearest accessible ancestor.
func findFallbackDirectories(s *saved.Session) map[string]string {
	fallbacks := map[string]string{}
	addFallback := func(dir string) {
		if ancestor := proc.FindNearestDirectory(dir); dir != "" && ancestor != dir {
			fallbacks[dir] = ancestor
		}
	}
	for _, p := range s.Panes {
		addFallback(p.Dir)
		for _, command := range []*saved.Command{p.Command, p.Resume} {
			if command != nil {
				addFallback(command.Dir)
			}
		}
	}
	return fallbacks
}
