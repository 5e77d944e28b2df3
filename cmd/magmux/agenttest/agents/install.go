package agents

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"syscall"
)

// IsInstalled reports whether dir holds a complete installation of this version.
func (a Agent) IsInstalled(dir string) bool {
	marker, _ := os.ReadFile(a.getMarkerPath(dir))
	_, err := os.Stat(a.getProgramPath(dir))
	return err == nil && string(marker) == a.getPackageSpec()
}

// getMarkerPath names the file that is written last, because an interrupted npm can leave an incomplete package.
func (a Agent) getMarkerPath(dir string) string {
	return filepath.Join(dir, a.Name+".installed")
}

// Install installs those of agents that are missing from dir, from npm's configured registry.
func Install(dir string, agents []Agent, progress io.Writer) error {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return err
	}
	lock, err := lockDir(dir)
	if err != nil {
		return err
	}
	defer func() { _ = lock.Close() }()

	if slices.ContainsFunc(agents, func(a Agent) bool { return a.runsOnNode }) {
		if err := ensureNode(dir, progress); err != nil {
			return err
		}
	}
	missing := slices.DeleteFunc(slices.Clone(agents), func(a Agent) bool { return a.IsInstalled(dir) })
	if len(missing) == 0 {
		return nil
	}
	if err := npmInstall(dir, missing, progress); err != nil {
		return fmt.Errorf("npm install: %w", err)
	}
	for _, agent := range missing {
		if err := os.WriteFile(agent.getMarkerPath(dir), []byte(agent.getPackageSpec()), 0o644); err != nil {
			return err
		}
	}
	return nil
}

func npmInstall(dir string, missing []Agent, progress io.Writer) error {
	// Run npm through env, so that npm itself is found on the new PATH.
	args := []string{
		"PATH=" + filepath.Dir(getLocalNodePath(dir)) + ":" + os.Getenv("PATH"),
		"npm", "install", "--prefix", dir, "--no-audit", "--no-fund", "--save-exact",
	}
	for _, agent := range missing {
		args = append(args, agent.getPackageSpec())
	}
	npm := exec.Command("env", args...)
	npm.Stdout, npm.Stderr = progress, progress
	return npm.Run()
}

// lockDir creates dir and locks it until the file is closed, because test packages install concurrently.
func lockDir(dir string) (*os.File, error) {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return nil, err
	}
	lock, err := os.Open(dir)
	if err != nil {
		return nil, err
	}
	if err := syscall.Flock(int(lock.Fd()), syscall.LOCK_EX); err != nil {
		_ = lock.Close()
		return nil, fmt.Errorf("lock %s: %w", dir, err)
	}
	return lock, nil
}
