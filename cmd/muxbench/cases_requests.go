//go:build linux

package main

import (
	"bytes"
	"context"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"fmt"
	"os/exec"
	"reflect"
	"slices"
	"strings"
	"time"

	"magmux/sockapi"
	"magmux/sockapi/client"
)

// A requestFunc sends one request, in its interface's syntax, and returns the reply.
type requestFunc func(words string) ([]byte, error)

// A clientInterface is one of magmux's interfaces, paired with tmux's closest equivalent.
type clientInterface struct {
	name                 string
	getText              func(request) string
	openMagmux, openTmux func(*terminal) (requestFunc, error)
	target               target
}

func listClientInterfaces() []clientInterface {
	verb := func(r request) string { return r.verb }
	return []clientInterface{
		{"socket", verb, openSocket, openTmuxControl, target{lead: 2}},
		{"client", verb, openGoClient, openTmuxControl, target{}},
		{
			"command", func(r request) string { return r.command }, newCommandOpener(newMagmuxCommand),
			newCommandOpener(newTmuxCommand), target{},
		},
		// An agent that uses tmux runs its commands.
		{"mcp", func(r request) string { return r.tool }, openMCP, newCommandOpener(newTmuxCommand), target{}},
	}
}

// newRequestCases returns one case per interface. A request's time ends at its reply; its cost includes the repaint
// that follows.
func newRequestCases(sh *sessionShape) (cases []benchCase) {
	for _, w := range listClientInterfaces() {
		// Keep the requests that only tmux needs, which have no verb.
		list := slices.DeleteFunc(listRequests(sh), func(r request) bool { return w.getText(r) == "" && r.verb != "" })
		var metrics []metric
		for _, r := range list {
			if r.name != "" {
				metrics = append(
					metrics, metric{unit: r.name + "-us", target: w.target}, metric{unit: r.name + "-cpu-us"},
				)
			}
		}
		body := func(t *terminal) ([]float64, error) { return w.timeRequests(t, list) }
		cases = append(cases, sh.newCase(w.name+"-"+sh.name, metrics, body))
	}
	return cases
}

func (w clientInterface) timeRequests(t *terminal, list []request) (values []float64, err error) {
	connect, getText := w.openMagmux, w.getText
	if !t.subject.isMagmux {
		connect, getText = w.openTmux, func(r request) string { return r.tmux }
	}
	sendRequest, err := connect(t)
	if err != nil {
		return nil, err
	}
	medians, err := timePasses(t, len(list), func(_, i int) (time.Duration, error) {
		text := getText(list[i])
		if text == "" {
			return 0, errNotApplicable
		}
		start := time.Now()
		answer, err := sendRequest(text)
		elapsed := time.Since(start)
		if err == nil && !bytes.Contains(answer, []byte(list[i].expectedText)) {
			err = fmt.Errorf("WRONG reply: %.300s", answer)
		}
		if err != nil {
			return 0, fmt.Errorf("%s: %w", text, err)
		}
		time.Sleep(frameGap / 2)
		t.waitUntilIdle(frameGap/2, waitTimeout)
		return elapsed, nil
	})
	for i, m := range medians {
		if list[i].name != "" {
			values = append(values, m.us, m.cpuUS)
		}
	}
	return values, err
}

func openSocket(t *terminal) (requestFunc, error) {
	d, err := newMagmuxDriver(t)
	return func(text string) ([]byte, error) {
		verb, args, _ := strings.Cut(text, " {")
		if args != "}" {
			args = "," + args
		}
		return d.request(`{"type":%q,"id":1%s`, verb, args)
	}, err
}

func openTmuxControl(t *terminal) (requestFunc, error) {
	d, err := newTmuxDriver(t)
	return func(text string) ([]byte, error) { return d.request("'%s'", strings.ReplaceAll(text, " ", "' '")) }, err
}

func newCommandOpener(command func(*terminal, ...string) *exec.Cmd) func(*terminal) (requestFunc, error) {
	return func(t *terminal) (requestFunc, error) {
		return func(text string) ([]byte, error) { return t.runCommand(command(t, strings.Fields(text)...)) }, nil
	}
}

type closerFunc func()

func (c closerFunc) Close() error {
	c()
	return nil
}

// openGoClient mimics the client's methods: it encodes the arguments, and decodes the result into its type.
func openGoClient(t *terminal) (requestFunc, error) {
	c, err := client.Dial(context.Background(), getMagmuxSocket(t))
	if err != nil {
		return nil, err
	}
	t.clients = append(t.clients, closerFunc(c.Close))
	return func(text string) ([]byte, error) {
		name, args, _ := strings.Cut(text, " ")
		i := slices.IndexFunc(sockapi.Verbs, func(v *sockapi.VerbInfo) bool { return v.Name == name })
		if i < 0 {
			return nil, fmt.Errorf("unknown verb %q", name)
		}
		verb := sockapi.Verbs[i]
		ctx, cancel := context.WithTimeout(context.Background(), waitTimeout)
		defer cancel()
		raw, err := c.Do(ctx, verb, jsontext.Value(args))
		if err != nil {
			return nil, err
		}
		return raw, json.Unmarshal(raw, reflect.New(verb.Result).Interface(), sockapi.DecodeOptions)
	}, nil
}

func openMCP(t *terminal) (requestFunc, error) {
	server, err := startPipedProcess(t, newMagmuxCommand(t, "mcp"))
	if err != nil {
		return nil, err
	}
	call := func(method, params string) ([]byte, error) {
		_, err := fmt.Fprintf(server.out, `{"jsonrpc":"2.0","id":1,"method":%q,"params":%s}`+"\n", method, params)
		err = errors.Join(err, server.in.resetDeadline())
		if err != nil {
			return nil, err
		}
		line, err := server.in.readUntil([]byte("\n"))
		if bytes.Contains(line, []byte(`"isError":true`)) || err == nil && !bytes.Contains(line, []byte(`"result":`)) {
			return nil, fmt.Errorf("request rejected: %.300s", line)
		}
		return line, err
	}
	_, err = call("initialize", `{"protocolVersion":"2025-11-25","capabilities":{},"clientInfo":{"name":"muxbench"}}`)
	return func(text string) ([]byte, error) {
		tool, args, _ := strings.Cut(text, " ")
		return call("tools/call", fmt.Sprintf(`{"name":%q,"arguments":%s}`, tool, args))
	}, err
}
