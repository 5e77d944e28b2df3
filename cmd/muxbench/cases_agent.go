//go:build linux

package main

import (
	"encoding/json/v2"
	"fmt"
	"time"

	"magmux/sockapi"
)

// newAgentTurnsCase measures the delay from each status report of an agent to the snapshot that reflects it, and from
// appending the answer to the transcript to the snapshot that contains it. The done stage ends at the snapshot with
// answerPending.
func newAgentTurnsCase(claude *input) benchCase {
	var metrics []metric
	for _, stage := range [turnStages]string{turnWorking: "working", turnDone: "done", turnAnswered: "answer"} {
		metrics = append(metrics, metric{unit: stage + "-p50-us"}, metric{unit: stage + "-p99-us"})
	}
	run := func(s subject) (values []float64, err error) {
		lags, err := timeTurns(s, claude)
		if err != nil {
			return nil, err
		}
		for _, stage := range lags {
			values = append(values, computePercentiles(stage)...)
		}
		return values, nil
	}
	return benchCase{name: "agent-turns", metrics: metrics, inputs: []*input{claude}, run: run}
}

// timeTurns returns, for each stage, the delay until a client observed it in each turn.
func timeTurns(s subject, claude *input) (lags [turnStages][]time.Duration, err error) {
	turns := applyShrink(30)
	config := newSessionConfig(markReady, "exec "+claude.path+" pane claude")
	return runWithMagmuxDriver(s, config, func(t *terminal, d *magmuxDriver) ([turnStages][]time.Duration, error) {
		for i := range turns {
			prompt := fmt.Sprintf("task-%d", i)
			if err := t.typeText(prompt + "\r"); err != nil {
				return lags, err
			}
			seen, last, err := watchTurn(d)
			if err != nil {
				return lags, fmt.Errorf("%s, last seen as %+v: %w", prompt, last, err)
			}
			var answeredPrompt string
			var caused turnTimes
			_, err = fmt.Sscanf(
				last.Response, stampedAnswer, &answeredPrompt, &caused[turnWorking], &caused[turnDone],
				&caused[turnAnswered],
			)
			if err != nil || answeredPrompt != prompt || last.Prompt != prompt || last.Controller != "claude" ||
				last.State != "awaiting_input" {
				return lags, fmt.Errorf("WRONG end of %s: %+v", prompt, last)
			}
			for stage := range turnStages {
				if seen[stage] < caused[stage] {
					return lags, fmt.Errorf("WRONG: in %s, stage %d was reported before its cause, or not at all",
						prompt, stage)
				}
				lags[stage] = append(lags[stage], seen[stage]-caused[stage])
			}
			sleepWithJitter()
		}
		return lags, nil
	})
}

type agentSnapshot struct {
	State, Controller, Agent, Prompt, Response string
	AnswerPending                              bool
}

// watchTurn reads snapshots until a turn has started and ended, and returns when each stage was first observed.
func watchTurn(d *magmuxDriver) (seen turnTimes, last agentSnapshot, err error) {
	for seen[turnWorking] == 0 || last.Agent == "working" {
		line, err := d.readMessage("snapshot")
		at := readClock()
		if err != nil {
			return seen, last, err
		}
		last = agentSnapshot{}
		if err := json.Unmarshal(line, &last, sockapi.DecodeOptions); err != nil {
			return seen, last, err
		}
		if seen[turnWorking] == 0 && last.Agent != "working" {
			continue
		}
		reached := [turnStages]bool{
			turnWorking: true, turnDone: last.AnswerPending || last.Agent == "finished",
			turnAnswered: last.Response != "",
		}
		for stage, isReached := range reached {
			if isReached && seen[stage] == 0 {
				seen[stage] = at
			}
		}
	}
	return seen, last, nil
}
