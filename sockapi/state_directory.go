package sockapi

import (
	"fmt"
	"os"
	"path/filepath"
)

// GetStateDirectory returns the directory for the files that persist between runs. It may not exist yet: a writer must
// create it with mode 0700.
func GetStateDirectory() (string, error) {
	// The XDG specification requires a relative path to be ignored.
	if base := os.Getenv("XDG_STATE_HOME"); filepath.IsAbs(base) {
		return filepath.Join(base, "magmux"), nil
	}
	home, err := os.UserHomeDir()
	if err != nil {
		return "", fmt.Errorf("no directory for saved files: %w, and neither is $XDG_STATE_HOME", err)
	}
	return filepath.Join(home, ".local", "state", "magmux"), nil
}
