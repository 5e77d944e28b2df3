package main

import (
	"encoding/json/jsontext"
	"errors"
	"os"
	"path/filepath"

	"golang.org/x/sys/unix"

	"magmux/model/atomicfile"
	"magmux/model/effect"
	"magmux/sockapi"
)

// checkResultsFile verifies at startup that path can be written when the session ends.
func checkResultsFile(path string) error {
	if info, err := os.Lstat(path); err == nil && !info.Mode().IsRegular() {
		return errors.New("it is not a regular file")
	}
	return unix.Access(filepath.Dir(path), unix.W_OK|unix.X_OK)
}

// writeResults replaces the file atomically, so that a reader never sees a partial file.
func writeResults(path string, finish effect.Finish, ledger sockapi.LedgerResult) error {
	data, err := sockapi.MarshalLine(struct {
		Type string `json:"type"`
		sockapi.Results
		Status int                  `json:"status"`
		Ledger sockapi.LedgerResult `json:"ledger"`
	}{"results", finish.Results, finish.Status, ledger}, jsontext.WithIndent("  "), jsontext.EscapeForHTML(true))
	if err != nil {
		return err
	}
	// A temporary name derived from path could exceed the limit on the length of a file name.
	options := atomicfile.Options{TempName: ".magmux-results-*", Sync: true}
	if err := atomicfile.WriteBytes(path, options, data); err != nil {
		return err
	}
	_ = atomicfile.SyncParentDirectory(path) // the directory need not be readable
	return nil
}
