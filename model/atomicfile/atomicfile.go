// Package atomicfile replaces a file by renaming a temporary file over it, so that readers never see a partial write.
package atomicfile

import (
	"cmp"
	"io"
	"os"
	"path/filepath"
	"strings"
)

// Options configures Write.
type Options struct {
	// TempName is the base name of the temporary file, which is created in the directory of the target. A "*" is
	// replaced by a random string. A name without "*" is for a single writer: it replaces a temporary file that a
	// killed process left, so that such files do not accumulate.
	TempName string
	// Sync flushes the contents to disk before the rename. SyncParentDirectory makes the rename itself durable.
	Sync bool
}

// Write replaces path with a file of mode 0600 that contains the output of writeContents. A symlink at path is
// replaced, not followed. On failure, path is unchanged and the temporary file is removed.
func Write(path string, options Options, writeContents func(io.Writer) error) error {
	file, err := createTempFile(filepath.Dir(path), options.TempName)
	if err != nil {
		return err
	}
	err = writeContents(file)
	if err == nil && options.Sync {
		err = file.Sync()
	}
	err = cmp.Or(err, file.Close())
	if err == nil {
		err = os.Rename(file.Name(), path)
	}
	if err != nil {
		_ = os.Remove(file.Name())
	}
	return err
}

// WriteBytes is Write for contents that are already in memory.
func WriteBytes(path string, options Options, data []byte) error {
	return Write(path, options, func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	})
}

func createTempFile(directory, name string) (*os.File, error) {
	if strings.Contains(name, "*") {
		return os.CreateTemp(directory, name)
	}
	path := filepath.Join(directory, name)
	_ = os.Remove(path) // if a file remains, the exclusive create reports it
	return os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
}

// SyncParentDirectory flushes the directory that contains path, so that a rename or removal survives a power loss.
func SyncParentDirectory(path string) error {
	directory, err := os.Open(filepath.Dir(path))
	if err != nil {
		return err
	}
	_ = directory.Sync() // some file systems do not support it
	return directory.Close()
}
