package agent

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"time"

	"magmux/panes/term"
)

// An invocation is how an agent was started.
type invocation struct {
	// args are the process's arguments as first read, because pi erases them during startup.
	args []string
	// reportedArgs are the arguments of the resume command that the agent reported (OSC 7577).
	reportedArgs []string
	// reportCleared is true if the agent has withdrawn that command, or could not encode one.
	reportCleared bool
}

// A SessionHint is the information about a transcript in an agent's arguments and reports.
type SessionHint struct {
	// InitialSession is the id of the session that the command line resumes. The agent may have switched since.
	InitialSession string
	// AgentDirectory replaces the store's root, and SessionDirectory holds the transcripts themselves.
	AgentDirectory, SessionDirectory string
	// WorkingDirectory is the directory given on the command line, which overrides the process's own.
	WorkingDirectory string
	// ReportCleared is true if an agent that reports its session may now be in an unreported one.
	ReportCleared bool
}

// parseInvocation merges the reported command line with the original one.
func (t *Tracker) parseInvocation() commandLine {
	syntax := t.adapter.flags
	reported, line := syntax.parse(t.invocation.reportedArgs), syntax.parse(t.invocation.args)
	line.flags = slices.DeleteFunc(line.flags, func(f parsedFlag) bool { return reported.hasFlag(f.name) })
	line.flags = append(line.flags, reported.flags...)
	return line
}

func (t *Tracker) getSessionHint() SessionHint {
	if t.adapter == nil {
		return SessionHint{}
	}
	line := t.parseInvocation()
	hint := SessionHint{
		AgentDirectory:   line.getValue("--agent-dir"),
		SessionDirectory: line.getValue("--session-dir"),
		WorkingDirectory: line.getValue("-C", "--cd"),
		ReportCleared:    t.invocation.reportCleared,
	}
	if id, _ := t.adapter.getResumedSession(line); isSessionID(id) {
		hint.InitialSession = id
	}
	return hint
}

// ParseSessionDirectory returns the session directory in one of pi's settings files, or "".
func ParseSessionDirectory(data []byte) string {
	var settings struct{ SessionDir string }
	decodeRecord(data, &settings)
	return settings.SessionDir
}

// HasUnreadHistory reports whether the agent has a conversation whose transcript has not been found.
func (t *Tracker) HasUnreadHistory() bool {
	if t.adapter == nil || t.transcript.path != "" {
		return false
	}
	_, resumed := t.adapter.getResumedSession(t.parseInvocation())
	return resumed || t.lastTurn.Outcome == TurnFinished && !strings.HasPrefix(t.lastTurn.Prompt, "/")
}

// isLoadingHistory reports whether a starting agent has yet to show the conversation that it resumes.
func (t *Tracker) isLoadingHistory() bool {
	if t.status != Starting || t.adapter.showsHistory == nil {
		return false
	}
	if _, resumed := t.adapter.getResumedSession(t.parseInvocation()); !resumed {
		return false
	}
	const maxHistoryRows = 1000
	firstRow := -min(maxHistoryRows, t.screen.Scrollback())
	text := t.screen.AppendText(nil, firstRow, t.screen.TextEnd(), term.TextOptions{})
	return !t.adapter.showsHistory(strings.Split(string(text), "\n"))
}

// HandleResumeReport applies the body of OSC 7577, which has the command that would resume the agent's session.
func (t *Tracker) HandleResumeReport(now time.Time, body string) {
	t.now = now
	fields := parseReportFields(body)
	if fields["clear"] != "" {
		t.invocation.reportCleared = true
		t.logSignal(Report, "the resume command was cleared")
		return
	}
	var argv []string
	for encoded := range strings.SplitSeq(fields["argv"], ",") {
		argv = append(argv, decodeBase64Text(encoded))
	}
	a, _ := DetectAgent([]Program{{Args: argv}})
	if a == nil {
		return
	}
	if !t.status.IsPresent() {
		t.beginInstance(a, Report) // a resumed agent can report before its process is detected
	}
	session := a.flags.parse(argv[1:]).getValue("--session")
	if a != t.adapter || session == "" {
		return
	}
	t.invocation.reportedArgs, t.invocation.reportCleared = argv[1:], false
	t.transcript.reportedSession, t.transcript.isExpected = session, a.Store != nil
	t.logSignal(Report, "the session is %q", truncateLabel(session))
}

// SessionID returns the agent's own id for its conversation, or "" if that is not known.
func (t *Tracker) SessionID() string {
	const uuidLength = 36
	name := strings.TrimSuffix(path.Base(t.transcript.path), ".jsonl")
	id := cmp.Or(t.transcript.sessionID, name[max(0, len(name)-uuidLength):])
	if t.PID() == 0 || !isSessionID(id) {
		return ""
	}
	return id
}

var sessionIDPattern = lazyRegexp(`^([[:xdigit:]]{8}(-[[:xdigit:]]{4}){3}-[[:xdigit:]]{12}|ses_[[:alnum:]]+)$`)

func isSessionID(id string) bool { return id != "" && sessionIDPattern().MatchString(id) }

// ResumeCommand returns the arguments that restart the current agent, with its flags and without its initial prompt.
// resumes is true if they resume its conversation, and false if they start a new one.
func (t *Tracker) ResumeCommand() (argv []string, resumes bool) {
	if t.PID() == 0 {
		return nil, false
	}
	a, line := t.adapter, t.parseInvocation()
	argv = []string{a.Name}
	session := t.SessionID()
	if reported := line.getValue("--session"); t.invocation.reportedArgs != nil && reported == t.transcript.path {
		session = reported // an id finds only the files in pi's session directory
	}
	resumes = session != "" && !t.transcript.tentative
	if resumes {
		argv = append(argv, a.resumeArgument, session)
	}
	return append(argv, a.flags.formatKeptFlags(line.flags)...), resumes
}

// IsResumeCommand reports whether a shell command line resumes one of this agent's conversations.
func (a *Adapter) IsResumeCommand(line string) bool {
	words := strings.Fields(line)
	if len(words) == 0 || words[0] != a.Name {
		return false
	}
	_, resumed := a.getResumedSession(a.flags.parse(words[1:]))
	return resumed
}
