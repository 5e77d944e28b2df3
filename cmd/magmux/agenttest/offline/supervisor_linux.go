package main

import (
	"bytes"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"net"
	"net/http"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"time"

	"golang.org/x/sys/unix"

	"magmux/cmd/magmux/agenttest/agents"
	"magmux/cmd/magmux/agenttest/mock"
	"magmux/sockapi"
)

const (
	paneFD      = 3               // the agent's stdin, as the supervisor inherits it
	hangupGrace = 2 * time.Second // time for an agent to exit after its pane closes
)

// supervisorConfig is the supervisor's stdin.
type supervisorConfig struct {
	AgentPID int
	Scratch  string // empty for a temporary directory
	Delay    time.Duration
	Dump     bool
	Playbook mock.Playbook
}

// supervisorStatus is the supervisor's stdout.
type supervisorStatus struct {
	Scratch agents.Scratch
	MockURL string
	Error   string
}

// startSupervisor double-forks into a new session: the supervisor must survive a SIGKILL to the pane, and must not
// appear to be a child of the agent.
func startSupervisor(config supervisorConfig) (supervisorStatus, error) {
	var status supervisorStatus
	self, err := os.Executable()
	if err != nil {
		return status, err
	}
	input, err := json.Marshal(config, sockapi.EncodeOptions)
	if err != nil {
		return status, err
	}
	setsid := exec.Command("setsid", "--fork", self, supervisorStage)
	setsid.Stdin, setsid.ExtraFiles = bytes.NewReader(input), []*os.File{os.Stdin}
	output, err := setsid.StdoutPipe()
	if err != nil {
		return status, err
	}
	if err := setsid.Start(); err != nil {
		return status, err
	}
	err = json.UnmarshalDecode(jsontext.NewDecoder(output), &status) // the pipe stays open
	if status.Error != "" {
		err = errors.New(status.Error)
	}
	return status, errors.Join(err, setsid.Wait())
}

func runSupervisor([]string) error {
	// The launcher may die before it reads the status, and the cleanup must still run.
	signal.Ignore(unix.SIGPIPE)
	writeStatus := func(status supervisorStatus) { _ = json.MarshalWrite(os.Stdout, status, sockapi.EncodeOptions) }
	err := superviseAgent(writeStatus)
	if err != nil {
		writeStatus(supervisorStatus{Error: err.Error()})
	}
	return err
}

// superviseAgent serves the mock until the agent exits, then kills every process that the agent left.
func superviseAgent(reportReady func(supervisorStatus)) error {
	var config supervisorConfig
	if err := json.UnmarshalRead(os.Stdin, &config, sockapi.DecodeOptions); err != nil {
		return err
	}
	agentFD, err := unix.PidfdOpen(config.AgentPID, 0)
	if err != nil {
		return os.NewSyscallError("pidfd_open", err)
	}
	network, err := initializeNamespace()
	if err != nil {
		return err
	}
	scratch, err := makeScratch(config.Scratch)
	if err != nil {
		return err
	}
	if config.Scratch == "" {
		defer func() { _ = os.RemoveAll(string(scratch)) }()
	}
	url, err := serveMock(scratch, config)
	if err != nil {
		return err
	}
	reportReady(supervisorStatus{Scratch: scratch, MockURL: url})
	waitForAgentExit(agentFD)
	network.killOtherProcesses()
	return nil
}

func makeScratch(dir string) (agents.Scratch, error) {
	var err error
	if dir == "" {
		dir, err = os.MkdirTemp("", "agent-")
	} else {
		err = os.MkdirAll(dir, 0o700)
	}
	if err == nil {
		dir, err = filepath.Abs(dir)
	}
	if err == nil {
		dir, err = filepath.EvalSymlinks(dir)
	}
	return agents.Scratch(dir), err
}

// serveMock serves until this process ends.
func serveMock(scratch agents.Scratch, config supervisorConfig) (url string, err error) {
	log, err := os.OpenFile(scratch.MockLog(), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return "", err
	}
	server := &mock.Server{Script: config.Playbook.SelectReply, Delay: config.Delay, Log: log}
	if config.Dump {
		server.DumpDir = string(scratch)
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return "", err
	}
	go func() { _ = http.Serve(listener, server) }()
	return "http://" + listener.Addr().String(), nil
}

// waitForAgentExit returns when the agent exits, or hangupGrace after its terminal hangs up.
func waitForAgentExit(agentFD int) {
	defer func() { _ = unix.Close(paneFD) }()
	watched := []unix.PollFd{{Fd: int32(agentFD), Events: unix.POLLIN}}
	// Watch only a terminal: a pipe hangs up as soon as its prompt has been written.
	if _, err := unix.IoctlGetTermios(paneFD, unix.TCGETS); err == nil {
		watched = append(watched, unix.PollFd{Fd: paneFD})
	}
	poll(watched, -1)
	poll(watched[:1], int(hangupGrace.Milliseconds()))
}

func poll(fds []unix.PollFd, timeoutMS int) {
	for {
		if _, err := unix.Poll(fds, timeoutMS); !errors.Is(err, unix.EINTR) {
			return
		}
	}
}
