package client_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"magmux/sockapi"
	"magmux/sockapi/client"
)

// TestMain gives the examples a magmux on PATH, and a directory of their own for its sockets.
func TestMain(m *testing.M) {
	dir, err := os.MkdirTemp("", "mx")
	panicOnError(err)
	defer func() { _ = os.RemoveAll(dir) }()
	build := exec.Command("go", "build", "-buildvcs=false", "-o", dir, "magmux/cmd/magmux")
	build.Stderr = os.Stderr
	panicOnError(build.Run())
	for name, value := range map[string]string{
		"PATH": dir + string(filepath.ListSeparator) + os.Getenv("PATH"), "HOME": dir, "SHELL": "/bin/sh",
		"MAGMUX_CONFIG": os.DevNull, "MAGMUX_LAYOUT": "", "XDG_STATE_HOME": "",
		"MAGMUX_SOCK_DIR": dir, "MAGMUX_SOCK": "",
	} {
		panicOnError(os.Setenv(name, value))
	}
	m.Run()
}

func panicOnError(err error) {
	if err != nil {
		log.Panic(err)
	}
}

func Example() {
	ctx := context.Background()
	c, err := client.Start(ctx, client.StartOptions{
		Commands: []client.Command{{Label: "server", Line: "echo listening on :8080; cat"}},
	})
	panicOnError(err)
	defer func() { panicOnError(c.Stop(ctx)) }()

	ready, err := c.Wait(ctx, sockapi.WaitArgs{
		PaneArgs: client.Pane("server"),
		Until:    sockapi.UntilText,
		Pattern:  `on :(\d+)`,
	})
	panicOnError(err)
	fmt.Println("port", ready.Groups[1])

	_, err = c.Capture(ctx, sockapi.CaptureArgs{PaneArgs: client.Pane("tests")})
	fmt.Println(errors.Is(err, sockapi.NoSuchPane))
	// Output:
	// port 8080
	// true
}

func ExampleClient_Events() {
	ctx := context.Background()
	c, err := client.Start(ctx, client.StartOptions{Commands: []client.Command{{Line: "cat"}}})
	panicOnError(err)
	defer func() { panicOnError(c.Stop(ctx)) }()

	_, err = c.OpenPane(ctx, sockapi.OpenPaneArgs{Cmd: "echo no luck; exit 3"})
	panicOnError(err)
	for event := range c.Events().All(ctx) {
		if exit, ok := event.(sockapi.Exit); ok {
			fmt.Println(exit.ExitCode, exit.LastLine)
			break
		}
	}
	// Output: 3 no luck
}

func ExampleClient_Tap() {
	ctx := context.Background()
	c, err := client.Start(ctx, client.StartOptions{
		Commands: []client.Command{{Line: `read name; printf 'hello %s' "$name"`}},
	})
	panicOnError(err)
	defer func() { panicOnError(c.Stop(ctx)) }()

	tap, err := c.Tap(ctx, sockapi.ByID(0))
	panicOnError(err)
	defer tap.Close()
	_, err = c.Send(ctx, sockapi.SendArgs{Text: new("you")})
	panicOnError(err)
	var output []byte
	for {
		chunk, err := tap.Next(ctx)
		if errors.Is(err, io.EOF) {
			break
		}
		panicOnError(err)
		output = append(output, chunk.Data...)
	}
	fmt.Printf("%q, %d lost\n", output, tap.Lost())
	// Output: "you\r\nhello you", 0 lost
}

func ExampleSessions() {
	ctx := context.Background()
	c, err := client.Start(ctx, client.StartOptions{Name: "work"})
	panicOnError(err)
	defer func() { panicOnError(c.Stop(ctx)) }()

	sessions, err := client.Sessions(ctx, "")
	panicOnError(err)
	for _, session := range sessions {
		fmt.Println(session.Name)
	}
	// Output: work
}
