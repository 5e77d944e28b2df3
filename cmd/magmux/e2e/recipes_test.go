package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"magmux/sockapi"
	"magmux/sockapi/expect"
)

// readRecipe returns the first code block in language under heading in docs/scripting.md.
func readRecipe(t *testing.T, heading, language string) string {
	t.Helper()
	page, err := os.ReadFile("../../../docs/scripting.md")
	expect.NoError(t, err)
	_, section, _ := strings.Cut(string(page), "# "+heading+"\n")
	_, block, _ := strings.Cut(section, "```"+language+"\n")
	block, _, found := strings.Cut(block, "```")
	if !found {
		t.Fatalf("docs/scripting.md has no %s block under %q", language, heading)
	}
	return block
}

func TestRecipeADevServerThenItsTests(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t, map[string]string{"bin/npm": `#!/bin/sh
		if [ "$1" = test ]; then cat serving; exit $TESTS; fi
		[ -z "$CRASH" ] || exit 1
		echo served >serving; echo listening on :3000; exec cat`})
	script := readRecipe(t, "A dev server, then its tests", "sh")
	w.expectOutput(script, "")
	expectContains(t, w.readFile("logs/pane-1-tests.log"), "served")
	actual := decodeJSON[resultsFile](t, []byte(w.readFile("results.json"))).Panes[0].State
	expect.Equal(t, "the server at the end", actual, sockapi.Running)
	w.expectFailure("TESTS=3 "+script, 3, "(tests) failed")
	w.expectFailure("CRASH=1 "+script, 120, "(tests) failed")
}

func TestRecipeOneTaskThreeAgents(t *testing.T) {
	t.Parallel()
	requireProgram(t, "git")
	requireProgram(t, "jq")
	w := newWorkspace(t, map[string]string{"bin/agent": reportingAgent, "repo/task.md": "the task\n"})
	w.expectOutput(`cd repo; git init -qb main; git add .
		git -c user.name=a -c user.email=a@example.com commit -qm start`, "")
	w.expectOutput("cd repo; AGENT=agent\n"+readRecipe(t, "One task, three agents", "sh"), "team\n")
	for _, name := range []string{"one", "two", "three"} {
		expect.Equal(t, "an answer", w.readFile(name+".answer"), "did the task in "+name+"\n")
	}
	w.expectOutput("magmux sessions", "")
}

func TestRecipeAnsweringABlockedAgent(t *testing.T) {
	t.Parallel()
	requireProgram(t, "jq")
	w := startWorkspaceSession(t, `-e 'mkdir api; cd api; agent' --label api`)
	out := w.runScript(readRecipe(t, "Answering a blocked agent", "sh"))
	expect.Equal(t, "the outcome", []any{out.status, out.stdout}, []any{0, "did fix the failing test in api\n"})
	expect.Equal(t, "the prompts", w.readFile("api/prompts"), "fix the failing test\n")
}

func TestOutsideModuleUsesTheClientWithNoUILibrary(t *testing.T) {
	t.Parallel()
	w := startWorkspaceSession(t, `-e 'echo listening on :3000; cat' --label server`)
	checkout, err := filepath.Abs("../../..")
	expect.NoError(t, err)
	expect.NoError(t, os.WriteFile(w.path("main.go"), []byte(readRecipe(t, "From Go", "go")), 0o600))
	// The module cache replaces the network.
	offline := `export GOPROXY="file://$(go env GOMODCACHE)/cache/download" GOSUMDB=off GOWORK=off` + "\n"
	script := offline + readRecipe(t, "From Go", "sh") + "go build -buildvcs=false -o bin/driver; go list -deps"
	build := exec.Command("sh", "-ec", script)
	build.Dir = w.home
	build.Env = append(os.Environ(), "MAGMUX_CHECKOUT="+checkout)
	packages, err := build.CombinedOutput()
	if err != nil {
		t.Fatalf("%v:\n%s", err, packages)
	}
	expectNotContains(t, string(packages), "charm", "github.com/")
	w.expectOutput("driver", ":3000\n")
}
