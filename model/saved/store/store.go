// Package store reads, writes, lists and removes the files of saved sessions. Package saved defines their format.
package store

import (
	"cmp"
	"errors"
	"fmt"
	"hash/fnv"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"magmux/model/atomicfile"
	"magmux/model/saved"
	"magmux/sockapi"
)

// tempSuffix names the temporary file of a save.
const tempSuffix = ".new"

// GetPath returns the path of the file for the session that listens on socketPath.
func GetPath(stateDirectory, socketPath string) string {
	name := sockapi.SessionName(socketPath) + getFileSuffix(filepath.Dir(socketPath))
	return filepath.Join(getSessionsDirectory(stateDirectory), name)
}

func getSessionsDirectory(stateDirectory string) string {
	return filepath.Join(stateDirectory, "sessions")
}

// getFileSuffix distinguishes sessions of the same name in different socket directories. Session names contain no dot.
func getFileSuffix(socketDirectory string) string {
	socketDirectory = resolvePath(socketDirectory)
	if socketDirectory == resolvePath(sockapi.DefaultDir) {
		return ".json"
	}
	hash := fnv.New64a()
	_, _ = io.WriteString(hash, socketDirectory) // writing to a hash never fails
	return fmt.Sprintf(".%016x.json", hash.Sum64())
}

func resolvePath(path string) string {
	path, _ = filepath.Abs(path)               // without a working directory, a relative socket cannot exist
	resolved, _ := filepath.EvalSymlinks(path) // a deleted directory keeps its unresolved path
	return cmp.Or(resolved, path)
}

// Read returns the session saved at path, or nil if there is no file. Every error is a *saved.UnusableFileError.
func Read(path string) (*saved.Session, error) {
	data, err := readRegularFile(path)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		return nil, nil
	} else if err != nil {
		cause := fmt.Errorf("it cannot be read: %w", cmp.Or(errors.Unwrap(err), err))
		return nil, &saved.UnusableFileError{Path: path, Cause: cause}
	}
	session, err := saved.Decode(data)
	if err != nil {
		return nil, &saved.UnusableFileError{Path: path, Cause: err}
	}
	return &session, nil
}

func readRegularFile(path string) ([]byte, error) {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return nil, errors.New("not a regular file")
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	return io.ReadAll(io.LimitReader(file, saved.MaxFileSize+1))
}

// Write replaces the file at path atomically and durably, or removes it if session.Tree is nil. It never replaces a
// file that Read rejects. With preserveExisting it replaces no file, which protects one that the user has repaired.
// Only the process that owns the session's socket may call it.
func Write(path string, session saved.Session, preserveExisting bool) error {
	switch existing, err := Read(path); {
	case err != nil:
		return err
	case existing != nil && preserveExisting:
		cause := errors.New("it has been repaired: end this session, and attach again to restore it")
		return &saved.UnusableFileError{Path: path, Cause: cause}
	case session.Tree == nil && existing == nil:
		return nil
	case session.Tree == nil:
		return Remove(path)
	}
	data, err := saved.Encode(session)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	options := atomicfile.Options{TempName: filepath.Base(path) + tempSuffix, Sync: true}
	if err := atomicfile.WriteBytes(path, options, data); err != nil {
		return err
	}
	return atomicfile.SyncParentDirectory(path)
}

// Remove deletes the saved session at path, even if the file is invalid.
func Remove(path string) error {
	_ = os.Remove(path + tempSuffix) // exists only after an interrupted save
	if err := os.Remove(path); err != nil {
		return err
	}
	return atomicfile.SyncParentDirectory(path)
}

// List returns the saved sessions whose sockets belong in socketDirectory, sorted by name.
func List(stateDirectory, socketDirectory string) (entries []saved.Entry, err error) {
	directory := getSessionsDirectory(stateDirectory)
	files, err := os.ReadDir(directory)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	suffix := getFileSuffix(socketDirectory)
	for _, file := range files {
		name, ok := strings.CutSuffix(file.Name(), suffix)
		if !ok || sockapi.CheckID(name) != nil {
			continue
		}
		path := filepath.Join(directory, file.Name())
		session, readErr := Read(path)
		entry := saved.Entry{Name: name, Sock: sockapi.SocketPath(socketDirectory, name), Path: path, Err: readErr}
		if session != nil {
			entry.Session = *session
		}
		if session != nil || readErr != nil {
			entries = append(entries, entry)
		}
	}
	return entries, err
}
