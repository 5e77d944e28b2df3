package mcp

import (
	"bufio"
	"bytes"
	"context"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"magmux/sockapi"
	"magmux/sockapi/client"
)

// BenchmarkToolCall times each tool and its verb alternately, against the built binary.
func BenchmarkToolCall(b *testing.B) {
	check := func(err error) {
		if err != nil {
			b.Fatal(err)
		}
	}
	dir, err := os.MkdirTemp("", "mx")
	check(err)
	defer func() { _ = os.RemoveAll(dir) }()
	magmux, ctx := filepath.Join(dir, "magmux"), context.Background()
	check(exec.Command("go", "build", "-o", magmux, "magmux/cmd/magmux").Run())
	session, err := client.Start(ctx, client.StartOptions{
		Program: magmux,
		SockDir: dir,
		Env: []string{
			"HOME=" + dir, "SHELL=/bin/sh", "MAGMUX_CONFIG=/dev/null", "MAGMUX_LAYOUT=", "XDG_STATE_HOME=",
		},
		Commands: []client.Command{{Line: "seq -f 'line %060g' 100; exec cat >/dev/null"}},
	})
	check(err)
	defer func() { _ = session.Stop(ctx) }()

	server := exec.Command(magmux, "mcp")
	server.Env = []string{"MAGMUX_SOCK=" + session.Sock(), "MAGMUX_SOCK_DIR=" + dir}
	in, err := server.StdinPipe()
	check(err)
	out, err := server.StdoutPipe()
	check(err)
	check(server.Start())
	defer func() { _, _ = in.Close(), server.Wait() }()
	replies := bufio.NewReader(out)
	exchange := func(method, params string) {
		_, err := io.WriteString(in, `{"jsonrpc":"2.0","id":1,"method":"`+method+`","params":`+params+"}\n")
		check(err)
		if reply, err := replies.ReadBytes('\n'); err != nil || bytes.Contains(reply, []byte(`rror"`)) {
			b.Fatalf("%s: %v", reply, err)
		}
	}
	exchange("initialize", `{"protocolVersion":"2025-11-25","capabilities":{},"clientInfo":{"name":"bench"}}`)

	for _, c := range []struct {
		tool, arguments string
		verb            *sockapi.VerbInfo
		args            any
	}{
		{"list_panes", `{}`, sockapi.List.VerbInfo, sockapi.None{}},
		{"read_pane", `{"pane":0}`, sockapi.Capture.VerbInfo, sockapi.CaptureArgs{Label: "read_pane"}},
		{
			"wait_for", `{"pane":0,"pattern":"line"}`, sockapi.Wait.VerbInfo,
			sockapi.WaitArgs{Until: sockapi.UntilText, Pattern: "line"},
		},
		{"send_keys", `{"pane":0,"keys":["enter"]}`, sockapi.Send.VerbInfo, sockapi.SendArgs{Keys: []string{"enter"}}},
	} {
		b.Run(c.tool, func(b *testing.B) {
			var verb, tool []time.Duration
			for b.Loop() {
				start := time.Now()
				_, err := session.Do(ctx, c.verb, c.args)
				check(err)
				between := time.Now()
				exchange("tools/call", `{"name":"`+c.tool+`","arguments":`+c.arguments+`,"_meta":{"progressToken":1}}`)
				verb, tool = append(verb, between.Sub(start)), append(tool, time.Since(between))
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(getMedianMicroseconds(verb), "verb-µs")
			b.ReportMetric(getMedianMicroseconds(tool)-getMedianMicroseconds(verb), "added-µs")
		})
	}
}

func getMedianMicroseconds(spans []time.Duration) float64 {
	slices.Sort(spans)
	return float64(spans[len(spans)/2].Microseconds())
}
