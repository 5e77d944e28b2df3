// Package mock is a scripted model server, so that real coding agents can be tested with no account and no network. It
// implements the streaming forms of Anthropic Messages, OpenAI Responses and Gemini.
package mock

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"
)

// DefaultDelay is long enough for a user, or a test, to observe an agent working.
const DefaultDelay = time.Second

// Server is an http.Handler. Its zero value uses ReplyByKeyword with no delay.
type Server struct {
	Script  Script        // nil means ReplyByKeyword
	Delay   time.Duration // before each reply that has no delay of its own
	Log     io.Writer     // if set, gets an Event per line
	DumpDir string        // if set, gets each request's body

	mu            sync.Mutex
	requestCount  int
	requestCounts map[requestKey]int
}

// requestKey identifies a request across an agent's retries.
type requestKey struct {
	prompt string
	step   int
}

// A vendorAPI decodes the requests and encodes the replies of one vendor.
type vendorAPI interface {
	decodeRequest(body []byte) (request, error)
	writeReply(out *stream, req request, reply Reply)
}

var vendorAPIs = map[string]vendorAPI{
	"messages":              anthropic{},
	"responses":             openAI{},
	"streamGenerateContent": gemini{},
}

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(r.Body)
	if err != nil {
		sendError(w, http.StatusBadRequest, err.Error())
		return
	}
	method := r.URL.Path[strings.LastIndexAny(r.URL.Path, "/:")+1:]
	api, known := vendorAPIs[method]
	switch {
	case method == "count_tokens" || method == "countTokens":
		sendJSON(w, http.StatusOK, tokenCount{Anthropic: len(body) / 4, Gemini: len(body) / 4})
	case known && r.Method == http.MethodPost:
		s.handleModelRequest(r.Context(), w, api, body)
	default:
		sendJSON(w, http.StatusNotFound, struct{}{})
	}
}

func (s *Server) handleModelRequest(ctx context.Context, w http.ResponseWriter, api vendorAPI, body []byte) {
	serial, err := s.recordRequest(body)
	if err != nil {
		sendError(w, http.StatusInternalServerError, err.Error())
		return
	}
	req, err := api.decodeRequest(body)
	if err != nil {
		sendError(w, http.StatusBadRequest, err.Error())
		return
	}
	kind, reply := s.selectReply(req)
	out := &stream{ctx: ctx, w: w, serial: serial}
	out.sleep(reply.Delay)
	if reply.Status != 0 {
		sendError(w, reply.Status, reply.Text)
	} else {
		w.Header().Set("Content-Type", "text/event-stream")
		api.writeReply(out, req, reply)
	}
	if out.err != nil {
		s.logEvent(Event{Kind: Aborted})
		return
	}
	s.logEvent(Event{Kind: kind, Text: reply.Text, Call: reply.Call, Status: reply.Status})
}

// recordRequest assigns a serial number to a request, and saves its body if DumpDir is set.
func (s *Server) recordRequest(body []byte) (serial int, err error) {
	s.mu.Lock()
	s.requestCount++
	serial = s.requestCount
	s.mu.Unlock()
	if s.DumpDir != "" {
		err = os.WriteFile(filepath.Join(s.DumpDir, fmt.Sprintf("request-%d.json", serial)), body, 0o600)
	}
	return serial, err
}

// selectReply answers auxiliary requests itself, so that a Script receives only the user's turns.
func (s *Server) selectReply(req request) (Kind, Reply) {
	turn := req.turn
	switch {
	case req.expectsJSON:
		return Auxiliary, Reply{Text: `{"title": "Demo session"}`}
	case len(turn.Tools) == 0:
		return Auxiliary, Reply{Text: "Demo session"}
	case len(turn.Prompt) > 1000 && strings.Contains(turn.Prompt, "summary"):
		return Summary, Reply{Text: "<summary>The user ran a demo.</summary>", Delay: 2 * s.Delay}
	}
	s.logEvent(Event{Kind: Request, Prompt: turn.Prompt, Step: len(turn.Results)})
	turn.Repeats = s.countRepeat(requestKey{turn.Prompt, len(turn.Results)})
	script := s.Script
	if script == nil {
		script = ReplyByKeyword
	}
	reply := script(turn)
	if reply.Delay == 0 {
		reply.Delay = s.Delay
	}
	return reply.kind(), reply
}

func (s *Server) countRepeat(q requestKey) int {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.requestCounts == nil {
		s.requestCounts = map[requestKey]int{}
	}
	s.requestCounts[q]++
	return s.requestCounts[q] - 1
}

type tokenCount struct {
	Anthropic int `json:"input_tokens"`
	Gemini    int `json:"totalTokens"`
}

// sendError uses Anthropic's error format, which every agent can display.
func sendError(w http.ResponseWriter, status int, message string) {
	type detail struct {
		Type    string `json:"type"`
		Message string `json:"message"`
	}
	kind := "invalid_request_error"
	switch {
	case status == http.StatusUnauthorized:
		kind = "authentication_error"
	case status >= http.StatusInternalServerError:
		kind = "overloaded_error"
	}
	sendJSON(w, status, struct {
		Type  string `json:"type"`
		Error detail `json:"error"`
	}{"error", detail{kind, message}})
}

func sendJSON(w http.ResponseWriter, status int, body any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = writeJSONLine(w, body) // fails only if the client has disconnected
}
