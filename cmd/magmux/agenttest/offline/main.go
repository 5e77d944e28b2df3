// Command offline installs real coding agents, and runs them against the mock
// model server with a scratch HOME, a dummy key and no network.
//
//	offline install
//	magmux -e 'offline run claude --permission-mode manual'
//
// A word in the prompt selects the reply: see mock.ReplyByKeyword.
package main

import (
	"errors"
	"fmt"
	"os"
)

const usage = `usage: offline install [DIR] [AGENT...]
       offline run [FLAG...] AGENT [ARG...]

AGENT is claude, codex, pi, gemini or opencode; install defaults to all five.
DIR has a slash in it. It defaults to AGENTS_DIR, or else the user's cache, which is where run looks.
For the flags: offline run -h`

func main() {
	if err := dispatch(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "offline:", err)
		os.Exit(1)
	}
}

func dispatch(args []string) error {
	if len(args) > 0 {
		if command, ok := listCommands()[args[0]]; ok {
			return command(args[1:])
		}
	}
	return errors.New(usage)
}
