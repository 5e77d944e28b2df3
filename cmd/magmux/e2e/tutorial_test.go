package e2e

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"magmux/sockapi/expect"
)

// tutorialStepPattern matches a step of docs/tutorial.md: either a "$ command" line and the output below it, or a table
// row with the keys to press and the text that the screen then shows.
var tutorialStepPattern = regexp.MustCompile("(?m)" +
	"^\\$ (?P<command>.*)\n(?P<output>(?:[^$`\n].*\n)*)" +
	"|^\\| `(?P<keys>[^`]+)` \\|.*\\| `(?P<screenText>[^`]+)` \\|$")

var tutorialKeyEncoder = strings.NewReplacer("Ctrl-G ", prefixKey, "Esc", "\x1b")

func TestTutorialStepsProduceTheDocumentedOutput(t *testing.T) {
	t.Parallel()
	requireProgram(t, "bash")
	page, err := os.ReadFile("../../../docs/tutorial.md")
	expect.NoError(t, err)
	steps := tutorialStepPattern.FindAllStringSubmatch(string(page), -1)
	stepCount := strings.Count(string(page), "\n$ ") + strings.Count(string(page), "\n| `")
	if len(steps) == 0 || len(steps) != stepCount {
		t.Fatalf("parsed %d steps of docs/tutorial.md, expected %d", len(steps), stepCount)
	}

	fixture := newAttachFixture(t)
	var attachClient *session
	for _, step := range steps {
		getGroup := func(name string) string { return step[tutorialStepPattern.SubexpIndex(name)] }
		command := getGroup("command")
		switch {
		case strings.HasPrefix(command, "magmux attach "):
			options := launchOptions{script: "exec 2>&1; exec " + command, env: []string{"SHELL=bash"}}
			attachClient = fixture.launchOnTerminal(options)
			attachClient.term.waitForTextAbsent(shellScreen)
		case strings.HasPrefix(command, "magmux list "): // its output differs while a shell runs the login profile
			waitUntil(t, command, func() (any, bool) {
				actual := fixture.runScript(command)
				return actual, actual == processResult{stdout: getGroup("output")}
			})
		case command != "":
			fixture.expectOutput("exec 2>&1; "+command, getGroup("output"))
		default:
			attachClient.term.pressKeys(tutorialKeyEncoder.Replace(getGroup("keys")))
			attachClient.term.waitForText(getGroup("screenText"))
		}
	}
	fixture.expectOutput("magmux sessions", "")
}
