package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"strings"
)

const usage = `usage: magmux-pilot --goal TEXT [--pane PANE] [--model NAME] [--steps N] [--max-turns N]
       magmux-pilot --check [--model NAME]

A model drives the coding agent in a pane of the session at MAGMUX_SOCK.

  --goal TEXT     what the run is for
  --pane PANE     the agent's pane, by id or label (default 0)
  --model NAME    anthropic/NAME, openai/NAME, or a bare name for the first of
                  those that is set up (default %s)
  --steps N       how many instructions to plan for, shown on the panel's meter
  --max-turns N   fail rather than give more instructions than this (default %d)
  --check         list the configured endpoints and their models
  --version       print the version

Keys come from ANTHROPIC_API_KEY and OPENAI_API_KEY. ANTHROPIC_BASE_URL and
OPENAI_BASE_URL name other endpoints.`

const defaultMaxTurns = 20

type options struct {
	pane, goal, model string
	steps, maxTurns   int
	check, version    bool
}

func parseOptions(args []string, out console) (options, error) {
	var o options
	flags := flag.NewFlagSet("magmux-pilot", flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	flags.StringVar(&o.pane, "pane", "0", "")
	flags.StringVar(&o.goal, "goal", "", "")
	flags.StringVar(&o.model, "model", "", "")
	flags.IntVar(&o.steps, "steps", 0, "")
	flags.IntVar(&o.maxTurns, "max-turns", defaultMaxTurns, "")
	flags.BoolVar(&o.check, "check", false, "")
	flags.BoolVar(&o.version, "version", false, "")
	err := flags.Parse(args)
	switch {
	case errors.Is(err, flag.ErrHelp):
		out.printf(usage, defaultModel, defaultMaxTurns)
	case err != nil:
	case flags.NArg() > 0:
		err = fmt.Errorf("unexpected argument %q", flags.Arg(0))
	case o.check, o.version:
	case strings.TrimSpace(o.goal) == "":
		err = errors.New("--goal is required")
	case o.pane == "":
		err = errors.New("--pane is empty")
	case o.maxTurns < 1:
		err = errors.New("--max-turns must be at least 1")
	case o.steps < 0 || o.steps > o.maxTurns:
		err = fmt.Errorf("--steps must be from 0 to --max-turns, which is %d", o.maxTurns)
	}
	return o, err
}
