package eventloop

import (
	"fmt"
	"os"
	"path/filepath"

	"magmux/model/effect"
	"magmux/panes/program"
)

// RuntimeFiles configures the files that a background session keeps while it runs.
type RuntimeFiles struct {
	// LogPath is the file that receives the session's stderr after StartLog, which is called at the first attach.
	LogPath  string
	StartLog func()
	// AgentLink, if set, is the panes' SSH_AUTH_SOCK: a symlink to the agent socket of the last terminal that had one.
	AgentLink string
}

// A runtimeFileManager maintains the RuntimeFiles, and the ssh agent links of the panes that were moved here. Except
// for dropDanglingAgentLink, only the loop may call it.
type runtimeFileManager struct {
	config RuntimeFiles
	// queue serializes the changes to the files.
	queue *workQueue
	// agentSocket is the SSH_AUTH_SOCK of the last terminal that had one.
	agentSocket string
	// inheritedAgentLinks has the link, or "", that each pane which was moved here was started with.
	inheritedAgentLinks map[effect.RunID]string
	// isAgentLinkExported is set once a pane has been moved to another session, where it still uses AgentLink.
	isAgentLinkExported bool
}

func newRuntimeFileManager(d *dispatcher, config RuntimeFiles) *runtimeFileManager {
	return &runtimeFileManager{config: config, queue: newWorkQueue(d), inheritedAgentLinks: map[effect.RunID]string{}}
}

func (m *runtimeFileManager) startLogOnce() {
	if m.config.StartLog != nil {
		m.queue.addJob(m.config.StartLog)
		m.config.StartLog = nil
	}
}

// getAgentLink returns the SSH_AUTH_SOCK of run's process if that is a link of some session, and otherwise "".
func (m *runtimeFileManager) getAgentLink(run effect.RunID) string {
	if link, isInherited := m.inheritedAgentLinks[run]; isInherited {
		return link
	}
	return m.config.AgentLink
}

// updateSSHAgent points every pane's link at the SSH_AUTH_SOCK in env, if there is one.
func (m *runtimeFileManager) updateSSHAgent(env []string) {
	agentSocket := program.Getenv(env, program.AgentSocketVariable)
	if !filepath.IsAbs(agentSocket) {
		return
	}
	m.agentSocket = agentSocket
	m.updateAgentLink(m.config.AgentLink)
	for _, link := range m.inheritedAgentLinks {
		m.updateAgentLink(link)
	}
}

// dropDanglingAgentLink removes SSH_AUTH_SOCK from env if it is the session's link and does not resolve to a socket,
// so that a shell profile which tests the variable starts an agent.
func (m *runtimeFileManager) dropDanglingAgentLink(env []string) []string {
	link := m.config.AgentLink
	if link == "" || program.Getenv(env, program.AgentSocketVariable) != link {
		return env
	}
	m.queue.waitUntilEmpty()
	if info, err := os.Stat(link); err != nil || info.Mode().Type() != os.ModeSocket {
		return program.RemoveVariables(env, program.AgentSocketVariable)
	}
	return env
}

// inheritAgentLink starts maintaining the link of a moved pane, as the session that started the pane also does.
func (m *runtimeFileManager) inheritAgentLink(run effect.RunID, link string, hasTerminal bool) {
	m.inheritedAgentLinks[run] = link
	if hasTerminal {
		m.updateAgentLink(link)
	}
}

// updateAgentLink replaces link atomically, so that ssh in a pane never finds it missing.
func (m *runtimeFileManager) updateAgentLink(link string) {
	target := m.agentSocket
	if link == "" || target == "" {
		return
	}
	m.queue.addJob(func() {
		if filepath.Dir(target) == filepath.Dir(link) { // target is a session's link: resolving it prevents a cycle
			target, _ = os.Readlink(target)
		}
		// Errors are ignored, because ssh itself reports a missing agent.
		tempPath := fmt.Sprint(link, ".", os.Getpid())
		_ = os.Remove(tempPath)
		if os.Symlink(target, tempPath) == nil {
			_ = os.Rename(tempPath, link)
		}
	})
}

// shutDown removes the session's agent link, unless a moved pane still uses it.
func (m *runtimeFileManager) shutDown() {
	m.queue.waitUntilEmpty()
	if m.config.AgentLink != "" && !m.isAgentLinkExported {
		_ = os.Remove(m.config.AgentLink) // it does not exist if no terminal had an agent
	}
}
