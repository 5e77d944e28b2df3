package tty

import (
	"context"
	"os/exec"
	"runtime"
	"strings"
	"sync"
	"time"

	"magmux/panes/program"
)

// clipboardTimeout bounds a clipboard program that hangs.
const clipboardTimeout = time.Second

// A Clipboard copies text with the desktop's clipboard program, for terminals that ignore OSC 52. It runs one program
// at a time. The zero value is ready to use.
type Clipboard struct {
	mu sync.Mutex
	// pendingText is the latest text that has not been copied.
	pendingText string
	hasWorker   bool
	worker      sync.WaitGroup
}

// Wait blocks until all pending text has been copied.
func (c *Clipboard) Wait() { c.worker.Wait() }

func (c *Clipboard) copyText(loop EventLoop, text string, env []string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.pendingText = text
	if c.hasWorker {
		return
	}
	c.hasWorker = true
	c.worker.Add(1)
	loop.Go(func() {
		defer c.worker.Done()
		for text := c.takePendingText(); text != ""; text = c.takePendingText() {
			runClipboardProgram(text, env)
		}
	})
}

func (c *Clipboard) takePendingText() string {
	c.mu.Lock()
	defer c.mu.Unlock()
	text := c.pendingText
	c.pendingText = ""
	c.hasWorker = text != ""
	return text
}

// runClipboardProgram copies text with the first program that succeeds. Over ssh there is often none. env is the
// terminal's environment, which may belong to a newer desktop login than the session's.
func runClipboardProgram(text string, env []string) {
	var programs [][]string
	if runtime.GOOS == "darwin" {
		programs = append(programs, []string{"pbcopy"})
	}
	if program.Getenv(env, "WAYLAND_DISPLAY") != "" {
		programs = append(programs, []string{"wl-copy"})
	}
	if program.Getenv(env, "DISPLAY") != "" {
		programs = append(programs, []string{"xclip", "-selection", "clipboard"})
		programs = append(programs, []string{"xsel", "--clipboard", "--input"})
	}
	ctx, cancel := context.WithTimeout(context.Background(), clipboardTimeout)
	defer cancel()
	for _, argv := range programs {
		cmd := exec.CommandContext(ctx, argv[0], argv[1:]...)
		cmd.Env = env
		cmd.Stdin = strings.NewReader(text)
		cmd.WaitDelay = clipboardTimeout
		if cmd.Run() == nil {
			return
		}
	}
}
