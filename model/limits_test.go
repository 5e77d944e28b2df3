package model

import "time"

// These are the timeouts and limits that the tests expect of the model. They are stated here, and not taken from the
// model, so that a change of one fails a test.
const (
	// enterDelay is the pause between a send's text and its Enter.
	enterDelay = 150 * time.Millisecond
	// idleDoneDelay is how long an agent is idle before -w counts it as done.
	idleDoneDelay = 2 * time.Second
	// blockedExitDelay is how long every agent is blocked, with no client, before -w ends the session.
	blockedExitDelay = 15 * time.Second

	// quietTimeAtPrompt and quietTimeWithoutPrompt are how long ask waits on a pane whose reader cannot be inspected.
	quietTimeAtPrompt      = time.Second
	quietTimeWithoutPrompt = 10 * time.Second
	// defaultQuietTime is the default of quiet_ms.
	defaultQuietTime = 500 * time.Millisecond
	// minReaderPollInterval and maxReaderPollInterval bound the back-off between checks for a process that reads input.
	minReaderPollInterval = 2 * time.Millisecond
	maxReaderPollInterval = time.Second
	foregroundPollPeriod  = 500 * time.Millisecond

	inputBoxWaitLimit = 20 * time.Second
	agentStartLimit   = 2 * time.Minute
	// turnStartLimit is how long ask waits for a turn of a program that is not a known agent.
	turnStartLimit    = 8 * time.Second
	colorReplyTimeout = 500 * time.Millisecond
	// syncUpdateLimit is how long a synchronized update (mode 2026) can freeze a pane's screen.
	syncUpdateLimit     = 500 * time.Millisecond
	moveTimeLimit       = 10 * time.Second
	quitInspectionLimit = time.Second
	resizeDebounceDelay = 100 * time.Millisecond

	autosaveDelay = 50 * time.Millisecond
	// savedPaneGracePeriod is how long the saved file keeps a pane whose process exited unexpectedly.
	savedPaneGracePeriod = 2 * time.Minute

	paneLimit = 256
	// closedPaneLimit is the number of closed panes that list keeps.
	closedPaneLimit     = 1000
	queuedSendByteLimit = 64 << 20
	// largeHistoryRows is the number of closed history rows above which memory is returned to the system.
	largeHistoryRows = 100_000
	rowsPerWheelStep = 3
)
