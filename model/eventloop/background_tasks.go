package eventloop

import (
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"magmux/model/effect"
	"magmux/model/saved/store"
)

// taskGracePeriod is how long unfinished tasks may run when the session ends: enough for a hook's web request.
const taskGracePeriod = 5 * time.Second

// backgroundTasks executes the effects that use files or other programs, outside the loop.
type backgroundTasks struct {
	dispatcher   *dispatcher
	loadSettings func() effect.SettingsLoaded
	// fileQueue keeps reloads, saves and captures in request order.
	fileQueue *workQueue
	hooks     *hookRunner
	// lastSaveError is kept for shutDown, when the model receives no more messages.
	lastSaveError atomic.Pointer[error]
}

func newBackgroundTasks(
	d *dispatcher, files *runtimeFileManager, loadSettings func() effect.SettingsLoaded,
) *backgroundTasks {
	hooks := newHookRunner(d, files.dropDanglingAgentLink, hookTimeout)
	return &backgroundTasks{dispatcher: d, loadSettings: loadSettings, fileQueue: newWorkQueue(d), hooks: hooks}
}

func (t *backgroundTasks) reloadSettings() {
	t.fileQueue.addJob(func() { t.dispatcher.Send(t.loadSettings()) })
}

func (t *backgroundTasks) saveSession(e effect.Save) {
	t.fileQueue.addJob(func() {
		err := store.Write(e.Path, e.Session, e.PreserveExisting)
		t.lastSaveError.Store(&err)
		t.dispatcher.Send(effect.Saved{Panes: len(e.Session.Panes), Err: err})
	})
}

func (t *backgroundTasks) saveCapture(e effect.SaveCapture) {
	t.fileQueue.addJob(func() { t.dispatcher.Send(writeCapture(e)) })
}

func (t *backgroundTasks) startLookup(e effect.Lookup) {
	t.dispatcher.Go(func() {
		switch e := e.(type) {
		case effect.QuerySessions:
			querySessions(e, func(result effect.SessionsQueried) { t.dispatcher.Send(result) })
		case effect.ReadDirectory:
			t.dispatcher.Send(readDirectory(e))
		}
	})
}

// shutDown waits up to taskGracePeriod for the unfinished tasks, and adds their failures to finish.
func (t *backgroundTasks) shutDown(finish *effect.Finish) {
	var wg sync.WaitGroup
	var areFilesWritten bool
	wg.Go(func() { areFilesWritten = waitWithTimeout(taskGracePeriod, t.fileQueue.waitUntilEmpty) })
	finish.Report = append(finish.Report, t.hooks.shutDown(taskGracePeriod)...)
	wg.Wait()
	if err := t.lastSaveError.Load(); !areFilesWritten {
		finish.AddFailure(fmt.Sprint("the saved session or a capture was still being written after ", taskGracePeriod))
	} else if err != nil && *err != nil {
		finish.AddFailure(fmt.Sprint("this session is not saved: ", *err))
	}
}
