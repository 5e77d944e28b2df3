package saved

import "fmt"

// An Entry describes the file of a saved session. The session may also be running.
type Entry struct {
	Name, Sock, Path string
	// Session is the zero value if Err is set.
	Session
	Err error
}

// An UnusableFileError reports a file that exists but cannot be restored. The file must not be overwritten.
type UnusableFileError struct {
	Path  string
	Cause error
}

func (e *UnusableFileError) Error() string {
	return fmt.Sprintf("the saved file is left untouched, as %v (%s)", e.Cause, e.Path)
}
