package main

import (
	"cmp"
	"context"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"io"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"magmux/sockapi"
	"magmux/sockapi/client"
)

const (
	// hookTimeout bounds the wait for the session, because an agent blocks until its hooks exit.
	hookTimeout       = 2 * time.Second
	hookRetryInterval = 10 * time.Millisecond
)

func newHookCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "hook [JSON]",
		Short: "Forward an agent's hook event, from stdin, to the pane it runs in",
		Long: `Use it as the command of any Claude Code or Gemini CLI hook, or as Codex's notify.
It prints nothing and always exits 0, so it never interrupts the agent.`,
		Args: cobra.MaximumNArgs(1),
		Run: func(_ *cobra.Command, args []string) {
			event := io.Reader(os.Stdin)
			if len(args) > 0 {
				event = strings.NewReader(args[0])
			}
			if err := forwardHook(event); err != nil {
				printWarning("hook: " + err.Error())
			}
		},
	}
}

// hookEvent is the union of the agents' hook payloads, which name the same values differently.
type hookEvent struct {
	Name             string           `json:"hook_event_name"`
	Type             string           `json:"type"`
	NotificationType string           `json:"notification_type"`
	Transcript       string           `json:"transcript_path"`
	Prompt           string           `json:"prompt"`
	Tool             string           `json:"tool_name"`
	Model            string           `json:"model"`
	Message          string           `json:"message"`
	ClaudeResponse   string           `json:"last_assistant_message"`
	CodexResponse    string           `json:"last-assistant-message"`
	GeminiResponse   string           `json:"prompt_response"`
	Tasks            []jsontext.Value `json:"background_tasks"`
}

func forwardHook(input io.Reader) error {
	data, err := io.ReadAll(input) // read to EOF, or the agent's write would fail
	// Unlike the id, the uid is still valid after the pane moves to another session.
	pane := cmp.Or(os.Getenv("MAGMUX_PANE_UID"), os.Getenv("MAGMUX_PANE"))
	if err != nil || client.LocateSocket("") == "" || pane == "" {
		return err
	}
	var e hookEvent
	// Decode leniently: an agent may truncate text inside a character, and a field of the wrong type must not hide the
	// others.
	err = json.Unmarshal(data, &e, sockapi.LenientDecodeOptions)
	if cmp.Or(e.Name, e.Type) == "" {
		return cmp.Or(err, errors.New("the event has no hook_event_name"))
	}
	return sendAgentEventWithRetry(sockapi.AgentArgs{
		Pane:       sockapi.ParsePane(pane),
		Event:      cmp.Or(e.NotificationType, e.Name, e.Type),
		Message:    e.Message,
		Transcript: e.Transcript,
		Background: len(e.Tasks) > 0,
		Model:      e.Model,
		Prompt:     e.Prompt,
		Tool:       e.Tool,
		Response:   cmp.Or(e.ClaudeResponse, e.CodexResponse, e.GeminiResponse),
	})
}

// sendAgentEventWithRetry retries while the pane is being moved, and once more if it moved after it was located.
func sendAgentEventWithRetry(args sockapi.AgentArgs) error {
	ctx, cancel := context.WithTimeout(context.Background(), hookTimeout)
	defer cancel()
	err := sendAgentEvent(ctx, args)
	for errors.Is(err, sockapi.Busy) {
		time.Sleep(hookRetryInterval)
		err = sendAgentEvent(ctx, args)
	}
	if errors.Is(err, sockapi.NoSuchPane) {
		return sendAgentEvent(ctx, args)
	}
	return err
}

// sendAgentEvent waits for the reply, because the session verifies that this process runs inside the pane.
func sendAgentEvent(ctx context.Context, args sockapi.AgentArgs) error {
	c, err := client.Connect(ctx, "")
	if err != nil {
		return err
	}
	defer c.Close()
	_, err = client.Call(ctx, c, sockapi.Agent, args)
	return err
}
