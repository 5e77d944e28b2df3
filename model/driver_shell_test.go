package model

import (
	"encoding/json/v2"
	"fmt"
	"testing"

	"magmux/panes/program"
	"magmux/sockapi"
)

const outputMark = "\r\n\x1b]133;C;aid=magmux7\a"

var (
	markedShell = program.Reader{Kind: program.ShellReader, PID: 7, HasIntegration: true}
	plainShell  = program.Reader{Kind: program.ShellReader, PID: 8}
)

func formatEndMark(status int) string { return fmt.Sprintf("\x1b]133;D;%d;aid=magmux7\a", status) }

// startAtPrompt returns a session whose only pane has printed the given text, and in which reader waits for input.
func startAtPrompt(t *testing.T, reader program.Reader, printed string) *driver {
	d := newDriver(t, newConfig(40, 6, "shell"))
	d.quickEnter, d.reader = true, reader
	d.printOutput(0, printed)
	return d
}

// startRun sends a run request, and then clears d.reader, as for a command that does not read input.
func (d *driver) startRun(text string) int {
	id := d.sendRequest(fmt.Sprintf(`{"type":"run","text":%q}`, text))
	d.reader = program.Reader{}
	return id
}

// describeRunReply describes a run's reply as its output and status.
func (d *driver) describeRunReply(id int) string {
	var result sockapi.RunResult
	if json.Unmarshal([]byte(d.getReply(id)), &result) != nil {
		return d.getReply(id)
	}
	status, _ := json.Marshal(result.ExitCode)
	return fmt.Sprintf("%q %s", result.Output, status)
}
