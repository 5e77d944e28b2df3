package mock

import (
	"bytes"
	"context"
	"encoding/json/v2"
	"fmt"
	"net/http"
	"net/http/httptest"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

// An api holds one vendor's request templates. In them, %q is the prompt and %s the tool results.
type api struct{ path, body, result, callMark, endMark string }

var (
	messagesAPI = api{
		path: "/v1/messages?beta=true",
		body: `{"model":"m","tools":[{"name":"Bash"},{"name":"AskUserQuestion"}],` +
			`"messages":[{"role":"user","content":%q}%s]}`,
		result: `,{"role":"user","content":[{"type":"tool_result","content":[{"type":"text","text":"out"}]},` +
			`{"type":"text","text":"<system-reminder>"}]}`,
		callMark: `"stop_reason":"tool_use"`,
		endMark:  "event: message_stop",
	}
	responsesAPI = api{
		path: "/v1/responses",
		body: `{"tools":[{"name":"group","tools":[{"name":"exec_command"}]}],` +
			`"input":[{"role":"user","content":[{"text":%q}]}%s]}`,
		result:   `,{"type":"function_call_output","output":"out"}`,
		callMark: `require_escalated`,
		endMark:  "event: response.completed",
	}
	geminiAPI = api{
		path: "/v1beta/models/m:streamGenerateContent?alt=sse",
		body: `{"tools":[{"functionDeclarations":[{"name":"run_shell_command"}]}],` +
			`"contents":[{"role":"user","parts":[{"text":%q}]}%s]}`,
		result:   `,{"role":"user","parts":[{"functionResponse":{"response":{"output":"out"}}}]}`,
		callMark: `"functionCall":{"name":"run_shell_command"`,
		endMark:  `"finishReason":"STOP"`,
	}
)

func (a api) sendPrompt(ctx context.Context, s *Server, prompt string, results int) *httptest.ResponseRecorder {
	return post(ctx, s, a.path, fmt.Sprintf(a.body, prompt, strings.Repeat(a.result, results)))
}

func post(ctx context.Context, s *Server, path, body string) *httptest.ResponseRecorder {
	response := httptest.NewRecorder()
	s.ServeHTTP(response, httptest.NewRequestWithContext(ctx, http.MethodPost, path, strings.NewReader(body)))
	return response
}

func decodeLastEvent(t *testing.T, log *bytes.Buffer) Event {
	t.Helper()
	lines := strings.Split(strings.TrimSpace(log.String()), "\n")
	var event Event
	if err := json.Unmarshal([]byte(lines[len(lines)-1]), &event); err != nil {
		t.Fatal(err)
	}
	return event
}

// runWithFakeClock makes the mock's delays instant and exact.
func runWithFakeClock(t *testing.T, name string, test func(*testing.T)) {
	t.Run(name, func(t *testing.T) { synctest.Test(t, test) })
}

func TestEveryAPICallsToolThenFinishes(t *testing.T) {
	for name, api := range map[string]api{"anthropic": messagesAPI, "openai": responsesAPI, "gemini": geminiAPI} {
		runWithFakeClock(t, name, func(t *testing.T) {
			var seen Turn
			server := &Server{Script: func(turn Turn) Reply {
				seen = turn
				return ReplyByKeyword(turn)
			}}
			for results, expectedParts := range [][]string{{api.callMark, "touch made.txt"}, {`"Finished:"`, `" it"`}} {
				actual := api.sendPrompt(t.Context(), server, "Make it [permission]", results).Body.String()
				for _, expected := range append(expectedParts, api.endMark) {
					if !strings.Contains(actual, expected) {
						t.Errorf("after %d results, no %s in:\n%s", results, expected, actual)
					}
				}
			}
			if !slices.Equal(seen.Results, []string{"out"}) {
				t.Errorf("the script received the results %q", seen.Results)
			}
		})
	}
}

func TestReplyByKeyword(t *testing.T) {
	for _, c := range []struct {
		prompt       string
		results      int
		kind         Kind
		expectedText string
		duration     time.Duration
	}{
		{"hello\nthere", 0, End, `"Finished: hello"`, 0},
		{"hi [unknown]", 0, End, `"Finished: hi"`, 0},
		{strings.Repeat("é", 90), 0, End, " " + strings.Repeat("é", 80) + `"`, 0},
		{"<pasted_content id=\"x\">\npasted\n</pasted_content id=\"x\">", 0, End, `"Finished: pasted"`, 0},
		{"<task-notification>", 0, End, "Finished: the background task", 0},
		{"[slow]", 0, End, "word39 end.", 8 * time.Second},
		{"[stall]", 0, End, "some thought", 10 * time.Second},
		{"[error]", 0, Failed, `"status":400`, 0},
		{"[unauthorized]", 0, Failed, `"status":401`, 0},
		{"[plan]", 0, End, "# Demo plan", 0},
		{"[delegate]", 0, Called, `"run_in_background":true`, 0},
		{"[delegate]", 1, End, "Finished: delegated", 3 * time.Second},
		{"[tools]", 2, Called, "wc -l notes.txt", 0},
		{"look [tools]", 3, End, "Finished: look", 0},
		{"[sleep]", 0, Called, "sleep 10", 0},
		{"[background]", 0, Called, `"run_in_background":true`, 0},
		{"[subagent]", 0, Called, `"name":"Agent"`, 0},
		{"[question]", 0, Called, `"multiSelect":false`, 0},
		{`[call] Read {"a": [1]}`, 0, Called, `{"name":"Read","arguments":{"a":[1]}}`, 0},
		{"[call] List", 0, Called, `"arguments":{}`, 0},
		{"[call] Read {", 0, Failed, "not JSON", 0},
		{strings.Repeat("summary ", 200), 0, Summary, "ran a demo", 0},
	} {
		runWithFakeClock(t, fmt.Sprintf("%.20s", c.prompt), func(t *testing.T) {
			var log bytes.Buffer
			start := time.Now()
			messagesAPI.sendPrompt(t.Context(), &Server{Log: &log}, c.prompt, c.results)
			event := decodeLastEvent(t, &log)
			if actual := string(mustMarshal(event)); event.Kind != c.kind || !strings.Contains(actual, c.expectedText) {
				t.Errorf("actual %s, expected %s with %s", actual, c.kind, c.expectedText)
			}
			if elapsed := time.Since(start).Truncate(time.Second); elapsed != c.duration {
				t.Errorf("took %v, expected %v", elapsed, c.duration)
			}
		})
	}
}

func TestRetryFailsTwice(t *testing.T) {
	server := &Server{}
	for _, expected := range []int{503, 503, 200} {
		if actual := messagesAPI.sendPrompt(t.Context(), server, "[retry]", 0).Code; actual != expected {
			t.Fatalf("actual status %d, expected %d", actual, expected)
		}
	}
}

func TestDelayComesBeforeTheReply(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		start := time.Now()
		messagesAPI.sendPrompt(t.Context(), &Server{Delay: DefaultDelay}, "hi", 0)
		if elapsed := time.Since(start); elapsed != DefaultDelay+2*defaultGap {
			t.Errorf("took %v", elapsed)
		}
	})
}

func TestInterruptedReplyIsLoggedAsAborted(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		var log bytes.Buffer
		body := messagesAPI.sendPrompt(ctx, &Server{Log: &log}, "[slow]", 0).Body.String()
		if kind := decodeLastEvent(t, &log).Kind; kind != Aborted || strings.Contains(body, messagesAPI.endMark) {
			t.Errorf("logged %s after:\n%s", kind, body)
		}
	})
}

func TestTurnStartsAtLatestUserPrompt(t *testing.T) {
	var req request
	req.addUserText("first")
	req.addResult("old")
	req.addUserText("second")
	req.addResult("new")
	for _, injected := range []string{" ", "<environment>", "[Request interrupted by user]", "# AGENTS.md"} {
		req.addUserText(injected)
	}
	if expected := (Turn{Prompt: "second", Results: []string{"new"}}); !reflect.DeepEqual(req.turn, expected) {
		t.Errorf("actual %+v, expected %+v", req.turn, expected)
	}
}

func TestAuxiliaryAndInvalidRequests(t *testing.T) {
	for _, c := range []struct {
		path, body   string
		status       int
		expectedText string
	}{
		{"/v1/messages", `{"messages":[{"role":"user","content":"[error]"}]}`, 200, `"Demo"`},
		{"/v1/responses", `{"tools":[{"name":"x"}],"text":{"format":{"type":"json_schema"}}}`, 200, "title"},
		{"/v1/messages/count_tokens", "12345678", 200, `"input_tokens":2`},
		{"/v1beta/models/m:countTokens", "12345678", 200, `"totalTokens":2`},
		{"/v1/messages", "{", 400, "invalid_request_error"},
		{"/v1/models", "", 404, "{}"},
	} {
		actual := post(t.Context(), &Server{}, c.path, c.body)
		if actual.Code != c.status || !strings.Contains(actual.Body.String(), c.expectedText) {
			t.Errorf("%s %s: actual %d %s", c.path, c.body, actual.Code, actual.Body)
		}
	}
}
