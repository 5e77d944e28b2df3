// Package eventloop runs a model: it turns the activity of processes, clients, timers and the user's terminal into
// messages, and executes the model's effects.
//
//	processes ─┐                          ┌─> processes
//	terminal  ─┼─ Program.Send ─> Update ─┼─> clients
//	clients   ─┤                    │     └─> timers
//	timers    ─┘                  paint ────> terminal
//
// Only the loop's goroutine accesses the model, and it never blocks on I/O. The type eventLoop only routes: each of
// its components owns the state of one concern, and reaches the loop through a dispatcher.
package eventloop

import (
	"io"
	"os"
	"runtime"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/colorprofile"

	"magmux/model"
	"magmux/model/effect"
	"magmux/model/tty"
	"magmux/sockapi/server"
)

// Options configures Run.
type Options struct {
	Model *model.Model
	// Sock is the path of the socket to listen on.
	Sock string
	// Terminal is the terminal of a foreground session. Other sessions get theirs from attach clients.
	Terminal     *tty.Terminal
	RuntimeFiles RuntimeFiles
	// Finalize, if set, runs after the processes have exited and before the socket is closed. It may modify its
	// argument.
	Finalize func(*effect.Finish)
	// WriteLog writes a pane's log, if the model keeps any. It is called outside the loop, and its error is shown
	// to the user.
	WriteLog func(effect.WriteLog) error
	// LoadSettings reloads the settings, if the model requests that. It is called outside the loop, never
	// concurrently.
	LoadSettings func() effect.SettingsLoaded
	// Trace, if set, receives every message before the model does.
	Trace func(tea.Msg)
}

// An eventLoop is the tea.Model that Bubble Tea runs. It routes messages to the model, and effects to its components.
type eventLoop struct {
	options    Options
	dispatcher *dispatcher
	server     *server.Server

	processes   *processManager
	outputs     *outputStreams
	timers      *timerSet
	transcripts *transcriptReaders
	mirrors     *mirrorLinks
	transfers   *paneTransfers
	tasks       *backgroundTasks
	attachments *attachments
	files       *runtimeFileManager

	// effects is the buffer that drainEffects reuses.
	effects    []effect.Effect
	finish     effect.Finish
	isFinished bool
	// isTerminating is set while the loop runs only to log the output of exiting processes.
	isTerminating bool
}

func newEventLoop(options Options, socketServer *server.Server) *eventLoop {
	d := &dispatcher{loopDone: make(chan struct{})}
	l := &eventLoop{options: options, dispatcher: d, server: socketServer}
	priority := new(inputPriority)
	l.files = newRuntimeFileManager(d, options.RuntimeFiles)
	l.processes = &processManager{dispatcher: d, files: l.files, hasLogs: options.WriteLog != nil}
	l.outputs = &outputStreams{
		dispatcher: d, priority: priority, writeLog: options.WriteLog, byRun: map[effect.RunID]*outputStream{},
	}
	l.timers = &timerSet{dispatcher: d, byMsg: map[tea.Msg]*timer{}}
	l.transcripts = &transcriptReaders{dispatcher: d, followers: map[effect.RunID]transcriptFollower{}}
	l.mirrors = &mirrorLinks{d, socketServer, priority, &l.processes.table, map[effect.RunID]*mirrorLink{}}
	l.transfers = &paneTransfers{
		dispatcher: d,
		server:     socketServer,
		processes:  &l.processes.table,
		outputs:    l.outputs,
		mirrors:    l.mirrors,
		files:      l.files,
		incoming:   map[effect.RunID]*incomingTransfer{},
		outgoing:   map[effect.RunID]*outgoingTransfer{},
	}
	l.tasks = newBackgroundTasks(d, l.files, options.LoadSettings)
	l.attachments = &attachments{
		dispatcher: d,
		server:     socketServer,
		model:      options.Model,
		priority:   priority,
		processes:  &l.processes.table,
		mirrors:    l.mirrors,
		files:      l.files,
	}
	d.program = tea.NewProgram(l,
		// Bubble Tea provides only the message loop. Without these options it would open /dev/tty, handle signals,
		// run a ticker, query tmux for colors, and recover panics without a full shutdown.
		tea.WithoutRenderer(), tea.WithInput(nil), tea.WithOutput(io.Discard), tea.WithoutSignalHandler(),
		tea.WithFPS(1), tea.WithColorProfile(colorprofile.NoTTY), tea.WithoutCatchPanics(),
	)
	return l
}

// Run runs a session until it ends. When it returns, the terminal is restored, the socket is removed and every
// process has exited.
func Run(options Options) (effect.Finish, error) {
	signals := catchSignals()
	defer signals.stop()
	socketServer, err := server.Listen(options.Sock)
	if err != nil {
		return effect.Finish{}, err
	}
	l := newEventLoop(options, socketServer)

	done := make(chan error, 1)
	go func() {
		err := l.run()
		close(l.dispatcher.loopDone)
		l.shutDown()
		done <- err
	}()
	select {
	case err = <-done:
	case secondSignal := <-signals.startForwarding(l.dispatcher, options.Terminal):
		select {
		case err = <-done:
		case <-time.After(abortTimeout):
			l.abort()
			return effect.Finish{Status: 128 + secondSignal}, nil
		}
	}
	if panicErr := l.dispatcher.takePanic(); panicErr != nil {
		err = panicErr
	}
	l.attachments.sendExitStatus(&l.finish, err)
	return l.finish, err
}

// run starts the initial panes before it modifies the terminal, so that a start-up error prints as a plain line.
func (l *eventLoop) run() error {
	defer l.dispatcher.recoverPanic()
	l.server.Serve(l.dispatcher)
	l.files.updateSSHAgent(os.Environ())
	if err := l.startInitialPanes(); err != nil {
		return err
	}
	if terminal := l.options.Terminal; terminal != nil {
		if err := l.attachments.startDisplay(terminal, nil); err != nil {
			return err
		}
	}
	runtime.GOMAXPROCS(1) // see package nowait; this takes 0.5 ms, which overlaps the start of the panes
	_, err := l.dispatcher.program.Run()
	return err
}

// startInitialPanes executes the model's first effects, and waits for each process to start.
func (l *eventLoop) startInitialPanes() error {
	for _, e := range l.takeEffects() {
		spawn, isSpawn := e.(effect.Spawn)
		if !isSpawn {
			l.executeEffect(e)
			continue
		}
		result := l.processes.spawnProcess(spawn)
		if result.Err != nil {
			return result.Err
		}
		l.handleSpawnResult(time.Now(), result)
	}
	return nil
}

// Init implements tea.Model.
func (l *eventLoop) Init() tea.Cmd { return nil }

// View implements tea.Model. It is empty because Bubble Tea calls it after every message, whereas a display composes
// only when a frame is due.
func (l *eventLoop) View() tea.View { return tea.View{} }

// Update implements tea.Model.
func (l *eventLoop) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	now := time.Now()
	l.routeMessage(now, msg)
	l.drainEffects(now)
	if l.isFinished {
		return l, l.quitAfterLogs(msg)
	}
	if display := l.attachments.display; display != nil {
		display.paintIfDue(now, msg)
	}
	return l, nil
}
