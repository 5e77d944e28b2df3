package sockapi

import "os"

// MaxDescriptors is the number of descriptors that one line may carry.
const MaxDescriptors = 8

// Files are descriptors that were received with a line, or are to be sent with one.
type Files []*os.File

// Close closes every file.
func (files Files) Close() {
	for _, file := range files {
		_ = file.Close() // nothing was written that could be lost
	}
}
