package main

import (
	"encoding/json/v2"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"magmux/cmd/magmux/agenttest/mock"
)

const testKey = "sk-test-0123456789abcdef"

// A startAPIFunc serves a script on loopback, and returns the environment variables that point a pilot at it.
type startAPIFunc func(*testing.T, mock.Script) (env []string)

func startAnthropicAPI(t *testing.T, script mock.Script) []string {
	url := startServer(t, "X-Api-Key", testKey, &mock.Server{Script: script})
	return []string{"ANTHROPIC_BASE_URL=" + url, "ANTHROPIC_API_KEY=" + testKey}
}

func startOpenAIAPI(t *testing.T, script mock.Script) []string {
	url := startServer(t, "Authorization", "Bearer "+testKey, newChatCompletionsHandler(script))
	return []string{"OPENAI_BASE_URL=" + url + "/v1", "OPENAI_API_KEY=" + testKey}
}

func runForEachAPI(t *testing.T, test func(*testing.T, startAPIFunc)) {
	t.Parallel()
	for name, startAPI := range map[string]startAPIFunc{"anthropic": startAnthropicAPI, "openai": startOpenAIAPI} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, startAPI)
		})
	}
}

// startServer adds what both APIs share: a model list, and a 401 response that quotes part of a wrong key.
func startServer(t *testing.T, header, key string, handler http.Handler) (url string) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch given := r.Header.Get(header); {
		case given != key:
			writeError(w, http.StatusUnauthorized, fmt.Sprintf("bad key %.17s***", given))
		case r.URL.Path == "/v1/models":
			_, _ = fmt.Fprint(w, `{"data":[{"id":"test-model"}]}`)
		default:
			handler.ServeHTTP(w, r)
		}
	}))
	t.Cleanup(server.Close)
	return server.URL
}

func writeError(w http.ResponseWriter, status int, message string) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_, _ = fmt.Fprintf(w, `{"error":{"message":%q}}`, message)
}

// newChatCompletionsHandler implements the API of OpenAI-compatible servers. Package mock has only the Responses API.
func newChatCompletionsHandler(script mock.Script) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		var request struct {
			Messages []struct{ Role, Content string }
			Tools    []struct{ Function struct{ Name string } }
		}
		if err := json.UnmarshalRead(r.Body, &request, json.MatchCaseInsensitiveNames(true)); err != nil {
			writeError(w, http.StatusBadRequest, err.Error())
			return
		}
		var turn mock.Turn
		for _, tool := range request.Tools {
			turn.Tools = append(turn.Tools, tool.Function.Name)
		}
		for _, message := range request.Messages {
			switch message.Role {
			case "user":
				turn.Prompt = message.Content
			case "tool":
				turn.Results = append(turn.Results, message.Content)
			}
		}
		reply := script(turn)
		if reply.Status != 0 {
			writeError(w, reply.Status, reply.Text)
			return
		}
		delta, reason := fmt.Sprintf(`{"content":%q}`, reply.Text), "stop"
		if c := reply.Call; c != nil {
			const format = `{"tool_calls":[{"index":0,"id":"call%d","type":"function",` +
				`"function":{"name":%q,"arguments":%q}}]}`
			delta = fmt.Sprintf(format, len(turn.Results), c.Name, c.Arguments)
			reason = "tool_calls"
		}
		w.Header().Set("Content-Type", "text/event-stream")
		_, _ = fmt.Fprintf(w, "data: {\"choices\":[{\"delta\":%s}]}\n\n", delta)
		_, _ = fmt.Fprintf(w, "data: {\"choices\":[{\"delta\":{},\"finish_reason\":%q}]}\n\ndata: [DONE]\n\n", reason)
	}
}

func newToolCall(name string, arguments any) mock.Reply {
	encoded, _ := json.Marshal(arguments) // plain structs cannot fail
	return mock.Reply{Text: "Next.", Call: &mock.Call{Name: name, Arguments: encoded}}
}

func newConstantScript(reply mock.Reply) mock.Script {
	return func(mock.Turn) mock.Reply { return reply }
}

// newInstructionScript sends each instruction, then finishes with everything that it received as the summary.
func newInstructionScript(texts ...string) mock.Script {
	return func(turn mock.Turn) mock.Reply {
		if n := len(turn.Results); n < len(texts) {
			return newToolCall("send_to_session", sendArgs{texts[n]})
		}
		return newToolCall("finish", finishArgs{
			true, fmt.Sprint(turn.Prompt, turn.Tools, strings.Join(turn.Results, "|")),
		})
	}
}
