package eventloop

import (
	"cmp"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"magmux/model/atomicfile"
	"magmux/panes/term"
	"magmux/sockapi"
)

// maxSavedImageBytes limits the total size of the saved images, regardless of their number.
const maxSavedImageBytes = 1 << 30

// imageEncodingMu allows only one image at a time to hold memory for its pixels.
var imageEncodingMu sync.Mutex

// GetImageDirectory returns the directory for saved images, or "" if there is no state directory.
func GetImageDirectory() string {
	dir, err := sockapi.GetStateDirectory()
	if err != nil {
		return ""
	}
	return filepath.Join(dir, "images")
}

// writeImage writes img to img.Path atomically.
func writeImage(img *term.Image) error {
	imageEncodingMu.Lock()
	defer imageEncodingMu.Unlock()
	dir := filepath.Dir(img.Path)
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	return atomicfile.Write(img.Path, atomicfile.Options{TempName: ".*.png"}, func(w io.Writer) error {
		return encodeImage(w, img)
	})
}

// pruneImages removes all but the newest images in dir, which all sessions share. Another session may be removing the
// same files concurrently.
func pruneImages(dir string) {
	var files []fs.FileInfo
	var slice timeSlice
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		slice.yieldIfExpired()
		if info, err := entry.Info(); err == nil && info.Mode().IsRegular() && filepath.Ext(info.Name()) == ".png" {
			files = append(files, info)
		}
	}
	// The images of a burst have the same modification time, and their names end in a sequence number.
	slices.SortFunc(files, func(a, b fs.FileInfo) int {
		return cmp.Or(b.ModTime().Compare(a.ModTime()), len(b.Name())-len(a.Name()), cmp.Compare(b.Name(), a.Name()))
	})
	var totalSize int64
	for i, file := range files {
		totalSize += file.Size()
		if i >= term.MaxSavedImages || totalSize > maxSavedImageBytes {
			_ = os.Remove(filepath.Join(dir, file.Name()))
		}
	}
}
