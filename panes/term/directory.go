package term

import (
	"net/url"
	"strings"
)

// setDirectory handles OSC 7. A URL with no path means that the directory is unknown.
func (t *Terminal) setDirectory(location string) {
	// url.Parse would end the path at a "?" or "#", which some shells do not escape.
	escaped, isFileURL := strings.CutPrefix(location, "file://")
	if !isFileURL {
		return
	}
	t.directory = ""
	if hostAndPath, err := url.PathUnescape(escaped); err == nil && len(location) <= maxLinkBytes {
		t.directory = strings.Clone(hostAndPath)
	}
}

// Directory returns the host and the working directory that a program last reported.
func (t *Terminal) Directory() (host, path string) {
	pathIndex := strings.IndexByte(t.directory, '/')
	if pathIndex < 0 {
		return "", ""
	}
	return t.directory[:pathIndex], t.directory[pathIndex:]
}
