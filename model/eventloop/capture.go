package eventloop

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"unicode"

	"magmux/model/effect"
	"magmux/sockapi"
)

// maxNameBytes leaves space for a number and an extension within the file system's limit of 255.
const maxNameBytes = 200

func writeCapture(e effect.SaveCapture) effect.TaskCompleted {
	path, isDirectoryPath, err := resolveCapturePath(e.Path)
	if err == nil && isDirectoryPath {
		path, err = writeUniqueFile(path, e.Name, e.Text)
	} else if err == nil {
		err = writeNewFile(path, e.Text)
	}
	result := effect.TaskCompleted{Text: "captured to " + path, Failed: err != nil}
	if errors.Is(err, fs.ErrExist) {
		result.Text = "not captured: there is already a file " + path
	} else if err != nil {
		result.Text = "not captured: " + err.Error()
	}
	if home, err := os.UserHomeDir(); err == nil { // shorten the path for the status bar
		result.Text = strings.Replace(result.Text, " "+home+"/", " ~/", 1)
	}
	return result
}

// resolveCapturePath resolves requestedPath to a file, or to the directory in which to create one.
func resolveCapturePath(requestedPath string) (path string, isDirectoryPath bool, err error) {
	if requestedPath == "" {
		stateDir, err := sockapi.GetStateDirectory()
		return filepath.Join(stateDir, "captures"), true, err
	}
	path = requestedPath
	if relativePath, isInHome := strings.CutPrefix(requestedPath, "~/"); isInHome {
		home, err := os.UserHomeDir()
		if err != nil {
			return "", false, err
		}
		path = filepath.Join(home, relativePath)
	}
	return path, strings.HasSuffix(requestedPath, "/") || isDirectory(path), nil
}

// writeUniqueFile writes text to a new file in dir, and appends a number to name if that file exists. name is
// sanitized, because it can come from a pane's label.
func writeUniqueFile(dir, name string, text []byte) (path string, err error) {
	name = strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) || r == '_' {
			return r
		}
		return '-'
	}, strings.TrimSuffix(name, ".txt"))
	name = strings.ToValidUTF8(name[:min(len(name), maxNameBytes)], "")
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return dir, err
	}
	path = filepath.Join(dir, name+".txt")
	for n := 2; ; n++ {
		if err := writeNewFile(path, text); !errors.Is(err, fs.ErrExist) {
			return path, err
		}
		path = filepath.Join(dir, fmt.Sprintf("%s-%d.txt", name, n))
	}
}

// writeNewFile creates a file at path, and removes it if the write fails. It never modifies an existing file.
func writeNewFile(path string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	err = errors.Join(err, file.Close())
	if err != nil {
		_ = os.Remove(path)
	}
	return err
}
