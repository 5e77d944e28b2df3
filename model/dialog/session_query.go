package dialog

import (
	"fmt"
	"path/filepath"
	"slices"

	"magmux/model/command"
	"magmux/model/effect"
	"magmux/model/event"
	"magmux/model/finder"
	"magmux/model/style"
	"magmux/panes"
	"magmux/panes/agent"
	"magmux/panes/program"
	"magmux/sockapi"
)

// A sessionQuery holds the latest answer about the other sessions.
type sessionQuery struct{ effect.SessionsQueried }

// start returns the effect for a new query. The previous answer stays until the next one arrives.
func (q *sessionQuery) start(env *Environment) Result {
	sock := env.Session.Config.Sock
	q.Dir, q.OwnSock, q.RequestedAt, q.Done = filepath.Dir(sock), sock, env.Session.Now(), false
	return Result{Effect: q.QuerySessions}
}

// accept stores answer, unless it belongs to an earlier query.
func (q *sessionQuery) accept(answer effect.SessionsQueried) bool {
	if !answer.RequestedAt.Equal(q.RequestedAt) {
		return false
	}
	q.SessionsQueried = answer
	return true
}

// listWithOwnSession returns the sessions that have answered, and this one.
func (q *sessionQuery) listWithOwnSession(env *Environment) []sockapi.Session {
	config := &env.Session.Config
	return append(slices.Clip(q.Sessions), sockapi.Session{
		Name: config.Name(), Sock: config.Sock, PID: config.PID,
		Panes: env.PaneStates.ListPaneStates(), SessionInfo: config.Describe(true),
	})
}

func (env *Environment) newFinderContext() finder.Context {
	config := &env.Session.Config
	return finder.Context{Sock: config.Sock, Home: program.Getenv(config.Env, "HOME"), Now: env.Session.Now()}
}

// checkSessionReachable returns an error if this terminal cannot switch to the session on sock.
func (env *Environment) checkSessionReachable(sock string, kind sockapi.SessionKind) error {
	config := &env.Session.Config
	if sock == config.Sock {
		return nil
	}
	if err := config.CheckDetachable(); err != nil || kind != sockapi.ForegroundSession {
		return err
	}
	name := sockapi.SessionName(sock)
	return fmt.Errorf("%s is a foreground session, which keeps the terminal that it started in", name)
}

// newSwitchResult closes the dialog, and moves the terminal to destination.
func (env *Environment) newSwitchResult(destination sockapi.Destination) Result {
	args := sockapi.SwitchArgs{To: destination.Sock, Dir: destination.Dir, Focus: destination.Focus}
	return Result{IsClosed: true, Invocation: new(command.NewInvocation(sockapi.Switch, args, event.Origin{}))}
}

// formatPaneStatus returns the status of p with the symbols and colors of pane titles.
func formatPaneStatus(p *finder.Pane) panes.Notice {
	switch p.Status {
	case finder.Working:
		return style.FormatAgentStatus(agent.Working)
	case finder.Blocked:
		return style.FormatAgentStatus(agent.Blocked)
	case finder.Finished:
		return style.FormatAgentStatus(agent.Finished)
	case finder.Errored:
		return style.FormatAgentStatus(agent.Errored)
	case finder.Failed:
		return panes.Notice{Text: "✗ " + p.StatusText(), Tone: panes.Failure}
	case finder.Done:
		return panes.Notice{Text: "✓ " + p.StatusText(), Tone: panes.Success}
	case finder.Active, finder.Starting:
		return panes.Notice{Text: "○ " + p.StatusText(), Tone: panes.Info}
	}
	return panes.Notice{Text: "  " + p.StatusText(), Tone: panes.Quiet}
}
