package eventloop

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"syscall"
	"time"

	"magmux/model/effect"
	"magmux/panes/proc"
	"magmux/panes/program"
)

const (
	// closeGracePeriod is how long a closed pane's processes have to exit before they are hung up or killed.
	closeGracePeriod = 2 * time.Second
	// flushTimeout bounds the wait for the last output of a logged pane, which a daemon may keep writing to.
	flushTimeout = time.Second
)

// A processManager executes the effects on the panes' processes.
type processManager struct {
	dispatcher *dispatcher
	files      *runtimeFileManager
	table      processTable
	// hasLogs is set if pane output is logged, and so must be flushed before a hang-up.
	hasLogs bool
}

// A spawnResult is the message that carries a new process to the loop.
type spawnResult struct {
	effect.Started
	process *proc.Process
}

func (m *processManager) spawnAsync(e effect.Spawn) {
	m.dispatcher.Go(func() { m.dispatcher.Send(m.spawnProcess(e)) })
}

func (m *processManager) spawnProcess(e effect.Spawn) spawnResult {
	spec := resolveStartDirectory(e)
	spec.Env = m.files.dropDanglingAgentLink(spec.Env)
	process, err := m.table.startProcess(e.Run, spec)
	if err != nil {
		return spawnResult{Run: e.Run, Err: err}
	}
	m.dispatcher.Go(process.Wait)
	return spawnResult{effect.Started{Run: e.Run, PID: process.PID(), Dir: spec.Dir}, process}
}

// resolveStartDirectory returns e's spec with the directory to start in. If the requested one no longer exists, a
// shell gets its nearest ancestor. A command keeps the missing path and so fails to start, because in another
// directory it would act on other files.
func resolveStartDirectory(e effect.Spawn) program.Spec {
	spec := e.Spec
	spec.Dir = cmp.Or(spec.Dir, e.SessionDir)
	if proc.CanEnterDirectory(spec.Dir) {
		return spec
	}
	// The session's own directory can still be inherited if it was renamed, or its path cannot be searched.
	if workingDir, err := syscall.Getwd(); err == nil && e.Spec.Dir == "" {
		spec.Dir = ""
		spec.Env = append(slices.Clip(spec.Env), "PWD="+workingDir)
		return spec
	}
	if spec.Command == "" && len(spec.Argv) == 0 {
		// spec.Dir is empty if the session's directory did not exist when the session started.
		spec.Dir = proc.FindNearestDirectory(filepath.Join("/", cmp.Or(spec.Dir, os.Getenv("PWD"))))
		spec.Env = append(slices.Clip(spec.Env), "PWD="+spec.Dir)
	}
	return spec
}

func (m *processManager) writeInput(process *proc.Process, e effect.Write) {
	if e.Source != program.SourceDriver {
		if err := process.Write(e.Input, nil); errors.Is(err, program.ErrFull) && e.Source == program.SourceUser {
			m.dispatcher.queueResult(effect.Delivered{Run: e.Run, Source: e.Source, Err: err})
		}
		return
	}
	newResult := func(err error) effect.Delivered {
		quickEnter := e.AskReader && process.AcceptsImmediateEnter()
		return effect.Delivered{Run: e.Run, Source: e.Source, Err: err, QuickEnter: quickEnter}
	}
	if e.Reader != 0 && !process.IsInForeground(e.Reader) {
		m.dispatcher.queueResult(newResult(program.ErrNoReader))
		return
	}
	onWritten := func(err error) { m.dispatcher.Go(func() { m.dispatcher.Send(newResult(err)) }) }
	if err := process.Write(e.Input, onWritten); !errors.Is(err, proc.ErrQueued) {
		m.dispatcher.queueResult(newResult(err))
	}
}

func (m *processManager) resizePTY(e effect.Resize) {
	if process := m.table.get(e.Run); process != nil {
		process.Resize(e.Cols, e.Rows)
	}
}

func (m *processManager) inspectForeground(e effect.Inspect) {
	if process := m.table.get(e.Run); process != nil {
		m.dispatcher.Go(func() {
			foreground := process.GetForeground(e.Report)
			process.ContinueIfStopped(foreground.PID)
			job := process.ListForegroundPrograms()
			m.dispatcher.Send(effect.Inspected{Run: e.Run, Foreground: foreground, Job: job})
		})
	}
}

func (m *processManager) inspectInput(e effect.InspectInput) {
	if process := m.table.get(e.Run); process != nil {
		state := process.InspectInput()
		job := process.ListForegroundPrograms()
		m.dispatcher.queueResult(effect.InputInspected{Run: e.Run, InputState: state, Job: job})
	}
}

func (m *processManager) findReader(e effect.FindReader) {
	if process := m.table.get(e.Run); process != nil {
		m.dispatcher.queueResult(effect.ReaderFound{Run: e.Run, Reader: process.FindReader()})
	}
}

func (m *processManager) verifyCaller(e effect.VerifyCaller) {
	process := m.table.get(e.Run)
	isInside := process != nil && process.Contains(e.Call.PID)
	m.dispatcher.queueResult(effect.CallerVerified{VerifyCaller: e, Inside: isInside})
}

func (m *processManager) terminateAsync(e effect.Terminate) {
	process := m.table.get(e.Run)
	m.dispatcher.Go(func() {
		if process != nil {
			if !e.HangUpOnly {
				terminateProcess(process, closeGracePeriod, e.Force)
			}
			m.hangUp(process, flushTimeout)
			m.table.releaseProcess(e.Run)
		}
		if e.Force {
			m.dispatcher.Send(effect.Terminated{Run: e.Run})
		}
	})
}

// terminateAll terminates every process, and kills those that are still running after gracePeriod.
func (m *processManager) terminateAll(gracePeriod time.Duration) {
	var wg sync.WaitGroup
	for _, process := range m.table.stopSpawning() {
		wg.Go(func() {
			terminateProcess(process, gracePeriod, true)
			m.hangUp(process, min(gracePeriod, flushTimeout))
		})
	}
	wg.Wait()
}

// terminateProcess signals the Unix session of process and waits up to gracePeriod. If force is set, it then kills
// the remaining members.
func terminateProcess(process *proc.Process, gracePeriod time.Duration, force bool) {
	process.Terminate()
	if !process.WaitForSessionExit(gracePeriod) && force {
		process.Kill()
	}
}

// hangUp closes the PTY of process. If output is logged, it first waits up to timeout for that to be read.
func (m *processManager) hangUp(process *proc.Process, timeout time.Duration) {
	if m.hasLogs {
		process.FlushOutput(timeout)
	}
	process.HangUp()
}
