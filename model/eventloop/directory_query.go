package eventloop

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"magmux/model/effect"
	"magmux/sockapi"
	"magmux/sockapi/client"
	"magmux/sockapi/endpoint"
	"magmux/sockapi/nowait"
	"magmux/sockapi/sanitize"
)

func readDirectory(e effect.ReadDirectory) effect.DirectoryRead {
	result := effect.DirectoryRead{ReadDirectory: e, Names: listSubdirectories(filepath.Split(e.Path))}
	name, err := client.GetDefaultName(e.Path)
	if err == nil {
		// This fails for a file, and for a directory without search permission.
		_, err = os.Stat(e.Path + "/.")
	}
	err = cmp.Or(errors.Unwrap(err), err) // the prompt already shows the path
	if errors.Is(err, fs.ErrNotExist) {
		err = errors.New("no such directory")
	}
	result.Err = err
	if err == nil {
		sock := endpoint.ResolveSocketPath(sockapi.SocketPath(e.SockDir, name))
		result.Session = sockapi.Destination{Sock: sock, Dir: filepath.Clean(e.Path)}
		if strings.Contains(e.Path, "..") { // filepath.Clean is wrong for ".." after a symlink
			result.Session.Dir, result.Err = filepath.EvalSymlinks(e.Path)
		}
		result.Running = client.IsListening(result.Session.Sock)
	}
	return result
}

// listSubdirectories returns the sorted subdirectories of parent whose names start with prefix. It omits hidden ones if
// prefix is empty, and names that cannot be typed.
func listSubdirectories(parent, prefix string) (names []string) {
	const batchSize = 256
	dir, err := os.OpenFile(parent, os.O_RDONLY|syscall.O_DIRECTORY, 0)
	if err != nil {
		return nil
	}
	defer func() { _ = dir.Close() }()
	for err == nil {
		var entries []fs.DirEntry
		entries, err = dir.ReadDir(batchSize)
		for _, entry := range entries {
			name := entry.Name()
			if strings.HasPrefix(name, prefix) && (prefix != "" || name[0] != '.') &&
				name == sanitize.SanitizeLine(name) && resolvesToDirectory(parent, entry) {
				names = append(names, name)
			}
		}
		nowait.Yield()
	}
	slices.Sort(names)
	return names
}

func resolvesToDirectory(parent string, entry fs.DirEntry) bool {
	return entry.IsDir() || entry.Type() == fs.ModeSymlink && isDirectory(parent+entry.Name())
}
