package eventloop

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"strings"
	"syscall"
	"time"

	"github.com/charmbracelet/x/ansi"

	"magmux/model/effect"
	"magmux/sockapi"
	"magmux/sockapi/nowait"
	"magmux/sockapi/sanitize"
)

const (
	// pipeCloseTimeout bounds the wait for a hook's background job to close the hook's pipes.
	pipeCloseTimeout = 100 * time.Millisecond
	// stderrTailSize is enough for a last line that fits the status bar, and any blank lines after it.
	stderrTailSize = 512
)

// runHookCommand runs the command of e until it exits or ctx is done.
func runHookCommand(ctx context.Context, e effect.RunHook) error {
	eventJSON, err := sockapi.MarshalLine(e.Event)
	if err != nil {
		return err
	}
	var stderr tailBuffer
	cmd := exec.CommandContext(ctx, "/bin/sh", "-c", e.Command)
	cmd.Stdin = bytes.NewReader(eventJSON)
	cmd.Stderr = &stderr
	cmd.Env = e.Env
	cmd.WaitDelay = pipeCloseTimeout
	cmd.Dir = e.Dir
	if !isDirectory(e.Dir) { // a session can outlive its directory
		cmd.Dir = "/"
	}
	// In a new Unix session the hook cannot open the terminal, and its children can be killed with it.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	err = cmd.Run()
	switch {
	case err == nil || errors.Is(err, exec.ErrWaitDelay):
		return nil
	case ctx.Err() != nil:
		err = context.Cause(ctx)
	}
	if line := stderr.getLastLine(); line != "" {
		return fmt.Errorf("%s (%w)", line, err)
	}
	return err
}

// A tailBuffer keeps the last stderrTailSize bytes written to it.
type tailBuffer []byte

func (b *tailBuffer) Write(data []byte) (int, error) {
	*b = append(*b, data[max(0, len(data)-stderrTailSize):]...)
	*b = (*b)[max(0, len(*b)-stderrTailSize):]
	nowait.Yield() // a hook that floods its stderr must not delay keys
	return len(data), nil
}

func (b *tailBuffer) getLastLine() string {
	text := strings.TrimSpace(ansi.Strip(strings.ToValidUTF8(string(*b), "")))
	return sanitize.SanitizeLine(text[strings.LastIndexAny(text, "\r\n")+1:])
}
