// Command scripted runs the pilot with a script in place of its model, for the
// offline demo and the test with real Claude Code.
//
//	scripted magmux-pilot --goal "…" --steps 3
//
// The script has an agent that runs under the offline launcher write 1, 4 and 9
// to squares.txt, a line in each turn.
package main

import (
	"encoding/json/jsontext"
	"errors"
	"fmt"
	"net/http/httptest"
	"os"
	"os/exec"
	"os/signal"
	"slices"
	"strings"
	"syscall"

	"magmux/cmd/magmux/agenttest/mock"
)

const lineCount = 3

func main() {
	if len(os.Args) < 2 {
		fmt.Fprintln(os.Stderr, "usage: scripted PILOT [ARG...]")
		os.Exit(2)
	}
	err := runPilot(os.Args[1], os.Args[2:])
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		os.Exit(exit.ExitCode())
	} else if err != nil {
		fmt.Fprintln(os.Stderr, "scripted:", err)
		os.Exit(1)
	}
}

func runPilot(program string, args []string) error {
	server := httptest.NewServer(&mock.Server{Script: writeSquares})
	defer server.Close()
	pilot := exec.Command(program, args...)
	pilot.Stdout, pilot.Stderr = os.Stdout, os.Stderr
	// Drop the user's keys, endpoints and proxies.
	pilot.Env = slices.DeleteFunc(os.Environ(), func(entry string) bool { return !strings.HasPrefix(entry, "MAGMUX_") })
	pilot.Env = append(pilot.Env, "ANTHROPIC_BASE_URL="+server.URL, "ANTHROPIC_API_KEY=dummy-key-for-the-mock")

	signals := make(chan os.Signal, 1)
	signal.Notify(signals, syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP)
	if err := pilot.Start(); err != nil {
		return err
	}
	go func() { _ = pilot.Process.Signal(<-signals) }() // it may have exited already
	return pilot.Wait()
}

// writeSquares is the script for the pilot's model. The [call] keyword selects the tool that the agent's mock calls.
func writeSquares(turn mock.Turn) mock.Reply {
	n := len(turn.Results) + 1
	switch {
	case n > 1 && !strings.HasPrefix(turn.Results[n-2], "Finished"):
		return newToolCall("finish", `{"success":false,"summary":"the agent did not add a line"}`)
	case n > lineCount:
		return newToolCall("finish", `{"success":true,"summary":"squares.txt holds 1, 4 and 9"}`)
	}
	text := fmt.Sprintf(`Add %d to squares.txt. [call] Bash {"command":"echo %[1]d >> squares.txt"}`, n*n)
	return newToolCall("send_to_session", fmt.Sprintf(`{"text":%q}`, text))
}

func newToolCall(tool, arguments string) mock.Reply {
	return mock.Reply{Text: "Next.", Call: &mock.Call{Name: tool, Arguments: jsontext.Value(arguments)}}
}
