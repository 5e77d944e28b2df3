package agents

import (
	"fmt"
	"io"
	"os/exec"
	"path/filepath"
)

// nodeMajor is the oldest release of Node.js that the tests run on.
const nodeMajor = 26

func getLocalNodePath(dir string) string { return filepath.Join(dir, "node", "bin", "node") }

// findNode prefers the Node.js in dir to the one on PATH.
func findNode(dir string) (string, error) {
	if node, err := exec.LookPath(getLocalNodePath(dir)); err == nil {
		return node, nil
	}
	return exec.LookPath("node")
}

// ensureNode installs conda-forge's Node.js if the system's is missing or too old.
func ensureNode(dir string, progress io.Writer) error {
	if node, err := findNode(dir); err == nil && isSupportedNode(node) {
		return nil
	}
	create := exec.Command("micromamba", "create", "--yes", "--quiet", "--prefix", filepath.Join(dir, "node"),
		"--override-channels", "--channel", "conda-forge", fmt.Sprintf("nodejs=%d", nodeMajor))
	create.Stdout, create.Stderr = progress, progress
	if err := create.Run(); err != nil {
		return fmt.Errorf("need Node.js %d or later on PATH or at %s, or micromamba to fetch it: %w",
			nodeMajor, getLocalNodePath(dir), err)
	}
	return nil
}

func isSupportedNode(node string) bool {
	version, err := exec.Command(node, "--version").Output()
	if err != nil {
		return false
	}
	var major int
	_, err = fmt.Sscanf(string(version), "v%d", &major)
	return err == nil && major >= nodeMajor
}
