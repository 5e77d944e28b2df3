//go:build linux

package main

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"encoding/json/v2"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
)

func readCustomFile() ([]byte, error) { return os.ReadFile(*customFile) }

// runInRepo runs argv in the -repo checkout and returns its combined output.
func runInRepo(argv ...string) ([]byte, error) {
	cmd := exec.Command(argv[0], argv[1:]...)
	cmd.Dir = *repo
	out, err := cmd.CombinedOutput()
	if err != nil {
		return nil, fmt.Errorf("%s, in -repo %s: %w: %.300s", cmd, *repo, err, out)
	}
	return out, nil
}

func readGitLog() ([]byte, error) { return runInRepo("git", "log", "-p", "--color", "-n", "500") }

// readBuildOutput returns the compiler's optimization report and the output of a verbose test run.
func readBuildOutput() ([]byte, error) {
	compiler, err := runInRepo("go", "build", "-gcflags=-m", "./panes/grid", "./panes/term", "./sockapi")
	if err != nil {
		return nil, err
	}
	tests, err := runInRepo("go", "test", "-v", "./panes/term", "./panes/input")
	return append(compiler, tests...), err
}

// concatFiles decodes each file of the checkout that matches pattern, and concatenates the results.
func concatFiles(pattern string, read func(file []byte) ([]byte, error)) (all []byte, err error) {
	paths, _ := filepath.Glob(filepath.Join(*repo, pattern)) // a bad pattern matches no files
	if len(paths) == 0 {
		return nil, fmt.Errorf("-repo %s has no %s", *repo, pattern)
	}
	for _, path := range paths {
		file, err := os.ReadFile(path)
		if err == nil {
			file, err = read(file)
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		all = append(all, file...)
	}
	return all, nil
}

// readSourceText returns Go source to scroll through. Its first line has the mark that shows that the editor is ready.
func readSourceText() ([]byte, error) {
	text, err := concatFiles("model/*.go", func(file []byte) ([]byte, error) { return file, nil })
	return slices.Concat([]byte("// "+string(markReady)+"\n"), text), err
}

// readRecordedOutput returns all output of the recorded agents.
func readRecordedOutput() ([]byte, error) {
	chunks, err := concatFiles("model/testdata/recordings/*.tar.gz", decodeRecording)
	return bytes.ReplaceAll(chunks, []byte(chunkSeparator), nil), err
}

// readRecordedTurns returns a few turns of each agent, split into their original writes.
func readRecordedTurns() ([]byte, error) {
	return concatFiles("model/testdata/recordings/*-turns.tar.gz", decodeRecording)
}

// decodeRecording returns the writes in a recording's asciicast.
func decodeRecording(compressed []byte) (chunks []byte, err error) {
	decompressed, err := gzip.NewReader(bytes.NewReader(compressed))
	if err != nil {
		return nil, err
	}
	archive := tar.NewReader(decompressed)
	for header := new(tar.Header); header.Name != "screen.cast"; {
		header, err = archive.Next()
		if err != nil {
			return nil, fmt.Errorf("no screen.cast: %w", err)
		}
	}
	cast, err := io.ReadAll(archive)
	if err != nil {
		return nil, err
	}
	_, events, _ := bytes.Cut(cast, []byte("\n"))
	for line := range bytes.Lines(events) {
		var event [3]any // time, kind, text
		if err := json.Unmarshal(line, &event); err != nil {
			return nil, err
		}
		if text, ok := event[2].(string); ok && event[1] == "o" {
			chunks = append(chunks, text+chunkSeparator...)
		}
	}
	return append(chunks, resetSequence...), nil
}
