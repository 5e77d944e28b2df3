//go:build agents

package mcptest

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"magmux/sockapi"
	"magmux/sockapi/client"
	"magmux/sockapi/expect"
)

// testTimeout allows for real agents on a loaded machine.
const testTimeout = 4 * time.Minute

// createScratchDir returns a short path, because socket paths are limited.
func createScratchDir(t *testing.T) string {
	t.Helper()
	dir, err := os.MkdirTemp("", "mx")
	expect.NoError(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	dir, err = filepath.EvalSymlinks(dir)
	expect.NoError(t, err)
	return dir
}

func runCommand(t *testing.T, cmd *exec.Cmd) {
	t.Helper()
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%s: %v\n%s", cmd, err, out)
	}
}

func buildProgram(t *testing.T, dir, pkg string) string {
	t.Helper()
	program := filepath.Join(dir, filepath.Base(pkg))
	runCommand(t, exec.Command("go", "build", "-buildvcs=false", "-o", program, pkg))
	return program
}

// startSession runs a session until the test ends, and logs its screens if the test failed.
func startSession(t *testing.T, magmux, dir, command string, env ...string) (context.Context, *client.Client) {
	t.Helper()
	ctx, stop := context.WithTimeout(t.Context(), testTimeout)
	t.Cleanup(stop)
	session, err := client.Start(ctx, client.StartOptions{
		Program: magmux, SockDir: dir, WorkDir: dir, Commands: []client.Command{{Line: command}},
		Env: append(env, "HOME="+dir, "SHELL=/bin/sh", "MAGMUX_CONFIG=/dev/null", "MAGMUX_LAYOUT=", "XDG_STATE_HOME="),
	})
	expect.NoError(t, err)
	t.Cleanup(func() {
		ctx, stop := context.WithTimeout(context.Background(), testTimeout)
		defer stop()
		for id := sockapi.PaneID(0); t.Failed() && id < 4; id++ {
			screen, _ := session.Capture(ctx, sockapi.CaptureArgs{PaneArgs: client.ID(id)})
			t.Logf("pane %d:\n%s", id, screen.Text)
		}
		if err := session.Stop(ctx); err != nil {
			t.Error(err)
		}
	})
	_, err = session.Resize(ctx, sockapi.Size{Cols: 240, Rows: 60})
	expect.NoError(t, err)
	return ctx, session
}
