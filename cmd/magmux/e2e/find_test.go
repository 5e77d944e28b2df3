package e2e

import (
	"os"
	"strings"
	"syscall"
	"testing"

	"magmux/sockapi"
	"magmux/sockapi/expect"
)

// startAPI starts a headless session named api whose pane 1, labelled fixer, is a blocked agent.
func (d attachFixture) startAPI() *client {
	d.t.Helper()
	expect.NoError(d.t, os.WriteFile(d.path("agent"), []byte(reportingAgent), 0o700))
	d.expectOutput(`magmux start -s api -e 'echo this is api; exec sleep 600' -e ./agent --label fixer`, "api\n")
	c := d.connect("api")
	c.waitForPane(1, "ready", func(p sockapi.PaneState) bool { return p.Agent == "ready" })
	d.expectFailure("magmux ask -s api fixer 'fix it'", 123)
	return c
}

func TestPanesAreFilteredAcrossSessions(t *testing.T) {
	t.Parallel()
	d := newAttachFixture(t)
	d.expectOutput("magmux panes; magmux panes --json", "[]\n")
	d.startAPI()
	d.startDetached("web")
	d.expectOutput(`magmux panes | awk '{print $1}'`, "web:0\napi:1\napi:0\n")
	d.expectOutput(`magmux panes -is:blocked --timeout 60 -s:web | awk '{print $1}'`, "api:0\n")
	d.expectOutput(`magmux panes -s api 'id:1 is:blocked' | awk '{print $1, $2, $3, $4}'`, "api:1 fixer fake blocked\n")
	actual := d.runScript("magmux panes --json is:blocked").stdout
	expectContains(t, actual, `[{"target":"api:1","session":"api",`, `"status":"blocked"`, `"slot":2`)
	expectContains(t, d.runScript("magmux panes --help").stdout, "is: takes")
	d.expectFailure("magmux panes is:blokced", 0, "is: takes blocked")
	d.expectFailure("magmux panes --jsno", 2, "--jsno")
	d.expectFailure("magmux go api:2", 122, "it has 0, fixer")
	d.expectFailure("magmux go gone:0", 121)
	d.expectFailure("magmux go :0", 2, "names no session")
	d.expectFailure("magmux go api:0", 1, "needs a terminal")
}

func TestHungSessionDoesNotHideOthers(t *testing.T) {
	t.Parallel()
	d := newAttachFixture(t)
	stopped := d.startDetached("stopped").getCapabilities().PID
	expect.NoError(t, syscall.Kill(stopped, syscall.SIGSTOP))
	defer func() { _ = syscall.Kill(stopped, syscall.SIGCONT) }()
	attachClient := d.startAttached("web")

	// On a busy machine, the query to web may time out too.
	waitUntil(t, "the list", func() (any, bool) {
		out := d.runScript("magmux panes")
		isListed := out.status == 0 && strings.HasPrefix(out.stdout, "web:0 ")
		return out, isListed && out.stderr == "magmux: not answering: stopped\n"
	})
	d.expectFailure("magmux go stopped:0", 1, "stopped is not answering")
	attachClient.term.pressKeys("\x07o")
	attachClient.term.waitForText("web:0", "not answering: stopped")
}

func TestGoAndTheSwitcherMoveOneTerminal(t *testing.T) {
	t.Parallel()
	d := newAttachFixture(t)
	api, web := d.startAPI(), d.startDetached("web")
	attachClient := d.launchOnTerminal(launchOptions{script: `magmux panes s:web | awk '{print $1}' | xargs magmux go`})
	attachClient.term.waitForText("this is web")

	attachClient.term.pressKeys("magmux go api:fixer\r")
	attachClient.term.waitForText("this is api")
	api.waitForFocus(1)

	attachClient.term.pressKeys("\x07P\x07ois:here id:0\r")
	api.waitForFocus(0)
	attachClient.term.pressKeys("\x07os:web\r")
	web.waitForAttached(true)
	attachClient.term.waitForText("this is web")
	attachClient.term.pressKeys("\x07ois:private\r")
	api.waitForFocus(1)

	attachClient.term.waitForText("this is api")
	attachClient.term.pressKeys("\x07d")
	expect.Equal(t, "status", attachClient.waitForExit().status, 0)
	attachClient.term.checkRestored()
}

func TestNewSessionPromptAndAttachAgreeOnAName(t *testing.T) {
	t.Parallel()
	d := newAttachFixture(t)
	d.expectOutput("mkdir -p src/shop", "")
	attachClient := d.startAttached("web")
	attachClient.term.pressKeys("\x07Ns\tsh\t")
	attachClient.term.waitForText("src/shop/", "Enter starts shop-")
	attachClient.term.pressKeys("\r")
	waitUntil(t, "the terminal to be in shop", func() (any, bool) {
		out := d.runScript(`magmux sessions | grep '^shop-.* yes '`)
		return out, out.status == 0
	})

	second := d.launchOnTerminal(launchOptions{script: `cd src/shop; exec "$@"`}, "attach")
	expectContains(t, attachClient.waitForExit().stderr, "another terminal has attached")
	second.term.waitForText("shop")
	second.term.pressKeys("\x07:new ~/nowhere\r")
	second.term.waitForText("no such directory")
}

func TestInstallSkillWritesToClaudeConfigDirectory(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t, nil)
	actual := w.runScript("magmux install-skill").stdout
	expectContains(t, actual, "Installed", "claude mcp add --scope user magmux -- magmux mcp")
	expectContains(t, w.runScript("magmux install-skill").stdout, "up to date")
	w.expectOutput(`CLAUDE_CONFIG_DIR=other magmux install-skill >/dev/null
		cmp other/skills/magmux/SKILL.md .claude/skills/magmux/SKILL.md
		head -2 other/skills/magmux/SKILL.md`, "---\nname: magmux\n")
	w.expectFailure("echo mine >>.claude/skills/magmux/SKILL.md; magmux install-skill", 1, "has been edited", "--force")
}
