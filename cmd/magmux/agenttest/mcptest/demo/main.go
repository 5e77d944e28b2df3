// Command demo shows one Claude Code splitting its own window to drive another. MCP_MODEL selects the driver's model,
// and MCP_CLOSE_AFTER=SECS closes the window automatically.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"time"

	"magmux/cmd/magmux/agenttest/mcptest"
	"magmux/sockapi"
	"magmux/sockapi/client"
)

func main() {
	demo := mcptest.Demo{Model: os.Getenv("MCP_MODEL")}
	flag.StringVar(&demo.Magmux, "magmux", "", "the absolute `PATH` of magmux")
	flag.StringVar(&demo.Offline, "offline", "", "the absolute `PATH` of the offline launcher; "+
		"without it, your own Claude Code and credentials")
	flag.Parse()
	if err := runDemo(demo); err != nil {
		fmt.Fprintln(os.Stderr, "demo:", err)
		os.Exit(1)
	}
}

func runDemo(demo mcptest.Demo) (err error) {
	if demo.Offline == "" {
		if _, err := exec.LookPath("claude"); err != nil {
			return errors.New("no claude on PATH; task mcp:demo:offline needs neither it nor an account")
		}
	}
	dir, err := os.MkdirTemp("", "mcp-demo-")
	if err != nil {
		return err
	}
	demo.Dir, err = filepath.EvalSymlinks(dir)
	if err != nil {
		return err
	}
	driver, err := demo.Prepare()
	if err != nil {
		return err
	}
	window := exec.Command(demo.Magmux, "--sock-dir", dir, "-e", driver, "--label", "driver")
	if after := os.Getenv("MCP_CLOSE_AFTER"); after != "" {
		window.Args = append(window.Args, "--close-after", after)
	}
	window.Stdin, window.Stdout, window.Stderr = os.Stdin, os.Stdout, os.Stderr
	if err := window.Start(); err != nil {
		return err
	}
	go reportFinish(demo, sockapi.SocketPath(dir, strconv.Itoa(window.Process.Pid)))
	_ = window.Wait() // the artifact determines the result
	content, err := demo.Check()
	if err == nil {
		fmt.Printf("%s: %s\n", demo.ArtifactPath(), content)
	}
	return err
}

// reportFinish reports the end of the run to magmux, which then offers to close.
func reportFinish(demo mcptest.Demo, sock string) {
	ctx := context.Background()
	session, err := client.Dial(ctx, sock)
	for ; err != nil; session, err = client.Dial(ctx, sock) {
		time.Sleep(100 * time.Millisecond)
	}
	defer session.Close()
	if _, err := mcptest.WaitForDriver(ctx, session); err != nil {
		return // the window has closed
	}
	content, err := demo.Check()
	end := sockapi.PilotArgs{Event: sockapi.RunFinish, Summary: "squares.txt holds " + content}
	if err != nil {
		end.Summary, end.Failed = err.Error(), true
	}
	_ = session.Pilot(ctx, end) // fails only if the window has closed
}
