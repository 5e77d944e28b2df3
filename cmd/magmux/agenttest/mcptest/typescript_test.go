//go:build agents

package mcptest

import (
	"os"
	"os/exec"
	"testing"

	"magmux/sockapi/expect"
)

const typeScriptSDK = "@modelcontextprotocol/client@2.6.0"

func TestTypeScriptClientCallsEveryTool(t *testing.T) {
	dir := createScratchDir(t)
	magmux := buildProgram(t, dir, "magmux/cmd/magmux")
	runCommand(t, exec.Command(
		"npm", "install", "--prefix", dir, "--no-audit", "--no-fund", "--no-package-lock", "--ignore-scripts",
		typeScriptSDK,
	))
	expect.NoError(t, os.CopyFS(dir, os.DirFS("testdata"))) // Node.js resolves packages relative to the script
	ctx, _ := startSession(t, magmux, dir, "exec cat")
	node := exec.CommandContext(ctx, "node", "client.mjs", magmux, dir)
	node.Dir = dir
	runCommand(t, node)
}
