package model

import (
	"slices"
	"strconv"
	"time"

	tea "charm.land/bubbletea/v2"

	"magmux/model/effect"
	"magmux/model/layout"
	"magmux/model/saved"
	"magmux/model/session"
	"magmux/model/settings"
	"magmux/panes/agent"
	"magmux/panes/grid"
	"magmux/panes/program"
	"magmux/panes/theme"
	"magmux/sockapi/expect"
)

// A driver replaces the event loop: it gives a Model messages, and answers its effects with a fake clock and no I/O.
// Tests observe the model only through its effects, its view and the socket verbs.
type driver struct {
	t      testingT
	model  *Model
	config session.Config
	// dispatch gives the model one message, and returns the resulting effects.
	dispatch func(At) []effect.Effect
	// callView returns the model's current view.
	callView func() tea.View
	clock    time.Time
	// cols and rows are the size that the terminal last reported.
	cols, rows int

	// messageLog and effects have every message and every effect, in order. A test may truncate them.
	messageLog []At
	effects    []effect.Effect
	// timers is sorted by deadline.
	timers []fakeTimer
	// pendingResults has the results of effects that have not been delivered. They accumulate while holdResults is set.
	pendingResults []tea.Msg
	holdResults    bool

	// These are the results of inspecting any process.
	quickEnter bool
	foreground program.Foreground
	reader     program.Reader
	inputState program.InputState
	job        []agent.Program

	// runsByPane has the most recently spawned run of each pane id.
	runsByPane map[int]effect.RunID
	// runningRuns has each run that has started, and is false once it has exited.
	runningRuns map[effect.RunID]bool
	// echoingRuns has the runs whose agent shows sent text in its input box.
	echoingRuns []effect.RunID

	requestCount int
	// isSaving is set between a Save effect and its Saved message.
	isSaving bool
	finish   *effect.Finish
}

type fakeTimer struct {
	At
	delay time.Duration
}

// testingT is the part of testing.T that rapid.T also has.
type testingT interface {
	Helper()
	Fatalf(format string, args ...any)
}

// newConfig describes a session that runs commands, or three shells if there are none.
func newConfig(cols, rows int, commands ...string) session.Config {
	config := session.Config{
		Cols: cols, Rows: rows, Scrollback: 100, Settings: settings.Default(),
		Theme: theme.Dark(), SelectionFg: grid.Indexed(0), SelectionBg: grid.Indexed(220),
		Dir: "/project", UID: "uid", Sock: "/run/magmux.sock", Started: time.Date(2026, 1, 2, 3, 4, 5, 0, time.UTC),
	}
	for _, line := range commands {
		config.Commands = append(config.Commands, session.Command{Line: line})
	}
	return config
}

func newHeadlessConfig(cols, rows int, commands ...string) session.Config {
	config := newConfig(cols, rows, commands...)
	config.Headless = true
	return config
}

func newLayoutConfig(name layout.Name, cols, rows int, commands ...string) session.Config {
	config := newConfig(cols, rows, commands...)
	config.Settings.Layout = string(name)
	return config
}

// newWaitConfig describes a headless session that was started with -w.
func newWaitConfig(commands ...string) session.Config {
	config := newHeadlessConfig(100, 30, commands...)
	config.Wait = true
	return config
}

// newSavingConfig describes a session that has a saved file, and is restored from restored unless that is nil.
func newSavingConfig(restored *saved.Session, commands ...string) session.Config {
	config := newConfig(100, 30, commands...)
	config.Saving = session.Saving{Path: "/state/work.json", Restore: restored, CommandDir: "/project"}
	return config
}

// newDriver creates a model, and starts its first processes.
func newDriver(t testingT, config session.Config) *driver {
	t.Helper()
	m, err := New(config)
	expect.NoError(t, err)
	d := &driver{
		t: t, model: m, config: config, callView: m.View,
		clock: config.Started, cols: config.Cols, rows: config.Rows,
		inputState: program.InputState{HasReader: true},
		runsByPane: map[int]effect.RunID{}, runningRuns: map[effect.RunID]bool{},
	}
	d.dispatch = func(at At) []effect.Effect {
		m.Update(at)
		return m.TakeEffects(nil)
	}
	d.executeEffects(m.TakeEffects(nil))
	d.deliverResults()
	return d
}

// update gives the model each message at the current time, and then the results of its effects.
func (d *driver) update(msgs ...tea.Msg) {
	for _, msg := range msgs {
		at := At{Time: d.clock, Msg: msg}
		d.recordMessage(at)
		d.executeEffects(d.dispatch(at))
		if !d.holdResults {
			d.deliverResults()
		}
	}
}

// recordMessage logs a message, and updates the state of the fake terminal, processes and disk to match it.
func (d *driver) recordMessage(at At) {
	d.messageLog = append(d.messageLog, at)
	switch msg := at.Msg.(type) {
	case tea.WindowSizeMsg:
		d.cols, d.rows = msg.Width, msg.Height
	case effect.TerminalAttached:
		d.cols, d.rows = msg.Cols, msg.Rows
	case effect.Started:
		if msg.Err == nil {
			d.runningRuns[msg.Run] = true
		}
	case effect.Exited:
		d.runningRuns[msg.Run] = false
	case effect.Saved:
		d.isSaving = false
	}
}

// deliverResults delivers every pending result, including those that this causes.
func (d *driver) deliverResults() {
	for len(d.pendingResults) > 0 {
		d.update(d.takePendingResult(0))
	}
}

func (d *driver) takePendingResult(index int) tea.Msg {
	msg := d.pendingResults[index]
	d.pendingResults = slices.Delete(d.pendingResults, index, index+1)
	return msg
}

// failNextResult delivers the oldest pending result, with err if it is the result of a Spawn or a Write.
func (d *driver) failNextResult(err error) {
	switch msg := d.takePendingResult(0).(type) {
	case effect.Started:
		d.update(effect.Started{Run: msg.Run, Err: err})
	case effect.Delivered:
		d.update(effect.Delivered{Run: msg.Run, Source: msg.Source, Err: err})
	default:
		d.update(msg)
	}
}

func (d *driver) queueResult(msg tea.Msg) { d.pendingResults = append(d.pendingResults, msg) }

func (d *driver) executeEffects(effects []effect.Effect) {
	for _, e := range effects {
		d.effects = append(d.effects, e)
		switch e := e.(type) {
		case effect.Spawn:
			paneID, err := strconv.Atoi(program.Getenv(e.Spec.Env, "MAGMUX_PANE"))
			expect.NoError(d.t, err)
			d.runsByPane[paneID] = e.Run
			d.queueResult(effect.Started{Run: e.Run, PID: getFakePID(e.Run)})
		case effect.Write:
			if e.Source == program.SourceDriver {
				d.queueResult(effect.Delivered{Run: e.Run, Source: e.Source, QuickEnter: e.AskReader && d.quickEnter})
				d.echoInput(e)
			}
		case effect.Inspect:
			d.queueResult(effect.Inspected{Run: e.Run, Foreground: d.foreground, Job: d.job})
		case effect.InspectInput:
			d.queueResult(effect.InputInspected{Run: e.Run, InputState: d.inputState, Job: d.job})
		case effect.FindReader:
			d.queueResult(effect.ReaderFound{Run: e.Run, Reader: d.reader})
		case effect.Terminate:
			if e.Force {
				d.queueResult(effect.Terminated{Run: e.Run})
			}
		case effect.VerifyCaller:
			// As in the event loop, this result precedes every other message.
			defer d.update(effect.CallerVerified{VerifyCaller: e, Inside: e.Call.PID == getFakePID(e.Run)})
		case effect.Scan:
			d.queueResult(effect.Scanned{Run: e.Run, Matches: e.Patterns.Scan(e.Lines, func() bool { return true })})
		case effect.SetTimer:
			d.stopTimer(e.Msg)
			d.timers = append(d.timers, fakeTimer{At{Time: d.clock.Add(e.After), Msg: e.Msg}, e.After})
			slices.SortStableFunc(d.timers, func(a, b fakeTimer) int { return a.Time.Compare(b.Time) })
		case effect.StopTimer:
			d.stopTimer(e.Msg)
		case effect.Save:
			d.isSaving = true
		case effect.Finish:
			d.finish = new(e)
		}
	}
}

func (d *driver) stopTimer(msg tea.Msg) {
	d.timers = slices.DeleteFunc(d.timers, func(timer fakeTimer) bool { return timer.Msg == msg })
}

// advanceClock moves the clock forward by duration, and fires each timer at its deadline.
func (d *driver) advanceClock(duration time.Duration) {
	end := d.clock.Add(duration)
	for len(d.timers) > 0 && !d.timers[0].Time.After(end) {
		timer := d.timers[0]
		d.timers = d.timers[1:]
		d.clock = timer.Time
		d.update(timer.Msg)
	}
	d.clock = end
}

func getFakePID(run effect.RunID) int { return 1000 + int(run) }

// getRunID returns the pane's most recently spawned run.
func (d *driver) getRunID(paneID int) effect.RunID {
	d.t.Helper()
	run, isSpawned := d.runsByPane[paneID]
	if !isSpawned {
		d.t.Fatalf("no process was spawned for pane %d", paneID)
	}
	return run
}

func (d *driver) getPID(paneID int) int { return getFakePID(d.getRunID(paneID)) }
