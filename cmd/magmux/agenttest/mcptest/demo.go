// Package mcptest sets up the self-hosting demo, in which one Claude Code opens
// and drives another through magmux mcp. Its tests need the build tag agents.
package mcptest

import (
	"context"
	"encoding/json/v2"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"magmux/cmd/magmux/agenttest/agents"
	"magmux/cmd/magmux/agenttest/mock"
	"magmux/sockapi"
	"magmux/sockapi/client"
	"magmux/sockapi/shellwords"
)

const (
	squares     = "1 4 9 16 25"
	workerLabel = "worker"
	writeStep   = "Write the squares of 1 to 5 to squares.txt, on one line with spaces between."
	checkStep   = "Read squares.txt back, and say what it holds."
	goal        = "Have a second Claude Code produce squares.txt. Do none of the work yourself."
)

// A Demo is one run. Its paths are absolute.
type Demo struct {
	// Dir is an empty directory, with no symlinks in its path, for all files that the run writes.
	Dir    string
	Magmux string
	// Offline is the launcher that runs both agents against the mock. If empty, the user's own Claude Code runs.
	Offline string
	// Model, if set, is the driver's model.
	Model string
}

func (d Demo) getScratch(role string) agents.Scratch {
	return agents.Scratch(filepath.Join(d.Dir, role))
}

// ArtifactPath is the file that the worker should produce.
func (d Demo) ArtifactPath() string {
	return filepath.Join(d.getScratch(workerLabel).Project(), "squares.txt")
}

// Check returns the artifact's contents, and an error unless they are the expected squares.
func (d Demo) Check() (content string, err error) {
	data, err := os.ReadFile(d.ArtifactPath())
	content = strings.Join(strings.Fields(string(data)), " ")
	if err == nil && content != squares {
		err = fmt.Errorf("%s holds %q, not %q", d.ArtifactPath(), content, squares)
	}
	return content, err
}

// Prepare fills Dir, and returns the command line of the driver's pane.
func (d Demo) Prepare() (string, error) {
	worker := d.formatClaudeCommand(workerLabel, "--permission-mode", "acceptEdits")
	prompt := fmt.Sprintf("%s Call open_pane with the label %s and this cmd: %s\n"+
		"Then give it these two instructions with send_and_wait, "+
		"one at a time.\n1. %s\n2. %s\n"+
		"Its directory was made for this demo: if it asks whether to trust it, say yes with send_keys.",
		goal, workerLabel, worker, writeStep, checkStep)
	config, err := json.Marshal(object{
		"mcpServers": object{"magmux": object{"command": d.Magmux, "args": []string{"mcp"}}},
	})
	playbook, playbookErr := json.Marshal(d.newPlaybook(worker), sockapi.EncodeOptions)
	err = errors.Join(err, playbookErr,
		os.MkdirAll(d.getScratch("driver").Project(), 0o700), os.MkdirAll(d.getScratch(workerLabel).Project(), 0o700),
		os.WriteFile(filepath.Join(d.Dir, "mcp.json"), config, 0o600), os.WriteFile(d.playbookPath(), playbook, 0o600))
	args := []string{
		prompt, "--mcp-config", filepath.Join(d.Dir, "mcp.json"), "--strict-mcp-config", "--permission-mode", "manual",
		"--allowedTools", "mcp__magmux", "--disallowedTools", "Bash,Write,Edit",
	}
	if d.Model != "" {
		args = append(args, "--model", d.Model)
	}
	return d.formatClaudeCommand("driver", args...), err
}

func (d Demo) playbookPath() string { return filepath.Join(d.Dir, "playbook.json") }

func (d Demo) formatClaudeCommand(role string, args ...string) string {
	if d.Offline == "" {
		return "cd " + shellwords.Quote(d.getScratch(role).Project()) + " && exec claude " + shellwords.Quote(args...)
	}
	launcher := []string{
		d.Offline, "run", "-dump", "-scratch", string(d.getScratch(role)), "-playbook", d.playbookPath(), "claude",
	}
	return "exec " + shellwords.Quote(slices.Concat(launcher, args)...)
}

type object = map[string]any

// newPlaybook scripts both models. The driver's rule is first, because its prompt contains the others' triggers.
func (d Demo) newPlaybook(worker string) mock.Playbook {
	call := func(text, tool string, arguments object) mock.Reply {
		encoded, _ := json.Marshal(arguments, sockapi.EncodeOptions) // only strings
		return mock.Reply{Text: text, Call: &mock.Call{Name: tool, Arguments: encoded}}
	}
	return mock.Playbook{
		{Trigger: goal, Replies: []mock.Reply{
			call(
				"I will open a second session.", "mcp__magmux__open_pane", object{"cmd": worker, "label": workerLabel},
			),
			call(
				"Now the first instruction.", "mcp__magmux__send_and_wait",
				object{"pane": workerLabel, "text": writeStep},
			),
			call("And the second.", "mcp__magmux__send_and_wait", object{"pane": workerLabel, "text": checkStep}),
			{Text: "The worker has written squares.txt and checked it."},
		}},
		{Trigger: writeStep, Replies: []mock.Reply{
			call("Writing the file.", "Write", object{"file_path": d.ArtifactPath(), "content": squares + "\n"}),
			{Text: "I wrote squares.txt."},
		}},
		{Trigger: checkStep, Replies: []mock.Reply{
			call("Reading the file.", "Read", object{"file_path": d.ArtifactPath()}),
			{Text: "It holds " + squares + "."},
		}},
	}
}

// WaitForDriver returns once the agent in the first pane has ended a turn or exited. It polls, because the wait verb
// also returns at a dialog, which here the user must answer.
func WaitForDriver(ctx context.Context, session *client.Client) (sockapi.PaneState, error) {
	for {
		list, err := session.List(ctx)
		if err != nil {
			return sockapi.PaneState{}, err
		}
		p := list.Panes[0]
		if p.Dead || p.Agent == "errored" || p.Agent == "finished" && !p.Background && !p.AnswerPending {
			return p, nil
		}
		time.Sleep(200 * time.Millisecond)
	}
}
