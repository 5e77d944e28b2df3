package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"magmux/model/effect"
	"magmux/sockapi"
	"magmux/sockapi/expect"
)

func TestResultsFileWithMaximumNameLength(t *testing.T) {
	dir, name := t.TempDir(), strings.Repeat("r", 255)
	expect.NoError(t, writeResults(filepath.Join(dir, name), effect.Finish{}, sockapi.LedgerResult{}))
	files, err := os.ReadDir(dir)
	expect.NoError(t, err)
	expect.Equal(t, "files", len(files), 1)
	expect.Equal(t, "its name", files[0].Name(), name)
}
