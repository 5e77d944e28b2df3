package main

import (
	"fmt"
	"hash/fnv"
	"os"
	"path/filepath"
	"syscall"

	"magmux/model/eventloop"
	"magmux/model/session"
	"magmux/panes/program"
	"magmux/sockapi"
)

// prepareStateFiles gives a background session a log file and a stable SSH_AUTH_SOCK. A failure is not fatal.
func prepareStateFiles(config *session.Config) (files eventloop.RuntimeFiles, log *sessionLog) {
	log = &sessionLog{}
	if !config.Background {
		return files, log
	}
	stateDir, err := sockapi.GetStateDirectory()
	if err == nil && (config.Persistent || os.Getenv(program.AgentSocketVariable) != "") {
		files.AgentLink, err = prepareAgentLink(stateDir, config.Sock)
		if err == nil {
			config.AgentLink = files.AgentLink
			config.Env = program.ReplaceLoginVariables(config.Env, config.Env, files.AgentLink)
		}
	}
	if err != nil && config.Persistent {
		printWarning("SSH_AUTH_SOCK will not follow the terminal: " + err.Error())
	}
	if stateDir == "" {
		return files, log
	}
	log.path = filepath.Join(stateDir, "logs", sockapi.SessionName(config.Sock)+".log")
	if config.Persistent {
		problems := config.Problems
		// Until StartLog is called, stderr goes to the client that started the session.
		files.LogPath = log.path
		files.StartLog = func() { log.redirectStderr(problems) }
	}
	return files, log
}

// prepareAgentLink returns a path that is stable across restarts of the session, and short enough for a socket address.
func prepareAgentLink(stateDir, sock string) (string, error) {
	host, _ := os.Hostname() // distinguishes machines that share a home directory
	hash := fnv.New64a()
	_, _ = fmt.Fprint(hash, host, sock)
	link := filepath.Join(stateDir, "ssh", fmt.Sprintf("%016x", hash.Sum64()))
	if len(link) >= len(syscall.RawSockaddrUnix{}.Path) {
		return "", fmt.Errorf("%s is too long for a socket's path", link)
	}
	if err := os.MkdirAll(filepath.Dir(link), 0o700); err != nil {
		return "", err
	}
	return link, nil
}
