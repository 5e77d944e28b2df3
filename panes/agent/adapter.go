package agent

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"time"
)

// An Adapter describes how to detect, observe and resume one agent. Adapters are static and never modified.
type Adapter struct {
	// Name is the name of the agent's executable, and the controller name that clients see.
	Name string
	// Store locates the agent's transcripts. It is nil if magmux cannot read them.
	Store *Store

	// appName is the agent's name in status reports, if that differs from Name. packagePath is a substring of the path
	// of its script, if it is a script.
	appName, packagePath string
	// batchFlags and batchCommands select non-interactive mode, in which the agent is an ordinary command.
	batchFlags, batchCommands []string
	flags                     *flagSyntax
	// resumeArgument precedes the id of the conversation to resume.
	resumeArgument string
	// getResumedSession reports whether a command line resumes a conversation, and returns the session id if the
	// command line has one.
	getResumedSession func(commandLine) (id string, resumed bool)
	// showsHistory reports whether rows contain a resumed conversation. It is set for an agent that appears ready
	// before it has loaded its history, and would answer a prompt without that history.
	showsHistory func(rows []string) bool
	// versionsDirectory, if not empty, is the path suffix of a directory whose executables are named by version.
	versionsDirectory string
	// parseTitle and parseScreen derive the agent's state from its title and from its screen.
	parseTitle  func(title string) stateSignal
	parseScreen func(*frame) stateSignal
	// parseTurnEnd reads a turn's result from the screen when there is no transcript.
	parseTurnEnd func(rows []string) Exchange

	// findInput returns where keyboard input would go. If it is nil, only the agent's reports determine that.
	findInput func(*frame) inputState
	// findCompletion is set for an agent that runs a slash command only from its completion list. It returns the
	// command that Enter would run, or "" if there is no list.
	findCompletion func(*frame) string
	// mayEndAtMenu reports whether the agent may draw a menu just after it reports the end of its turn.
	mayEndAtMenu func(rows []string) bool
	// matchesTitle is set for an agent that sends no reports. It detects the agent when its process is not visible.
	matchesTitle func(title string) bool
	// enterDelay is how long after echoing a paste the agent still treats Enter as a line break.
	enterDelay time.Duration
	// inputColumn is the cursor's column in the empty input box. It is set for an agent that restores an interrupted
	// prompt to its input box.
	inputColumn int

	// isBusyAtStartup is true if the agent's title shows the busy state during startup.
	isBusyAtStartup bool
	// queueHint is the text below the input box while Tab would queue a prompt and Enter would steer the turn.
	queueHint string
	// reportsSessionName is true if the text of working and done reports is the session's name, not a response.
	reportsSessionName bool
	// backslashContinues is true if Enter after a backslash inserts a line break.
	backslashContinues bool
}

// adapters lists every supported agent.
var adapters = []*Adapter{&claude, &codex, &pi, &gemini, &opencode}

// A Store describes the location and format of an agent's transcripts.
type Store struct {
	// RootVariable, if set in the agent's environment, overrides DefaultRoot, which is relative to its HOME.
	RootVariable, DefaultRoot string
	// Subdirectory is the agent's directory within the root.
	Subdirectory string
	// Pattern matches every transcript in that directory.
	Pattern string
	// StatusDir, if not empty, contains one status file per process, which has the process's session id.
	StatusDir string
	// ProjectFile, if not empty, is a file that contains the working directory. Its path is relative to the
	// transcript's directory.
	ProjectFile string
	// SessionVariable, or else sessionDir in settings.json, can name one directory that holds all transcripts.
	SessionVariable string
	// TokenVariable, if set in the agent's environment, makes it report its session.
	TokenVariable string
	// NameIDLength, if not 0, is the length of the session id prefix in a transcript's file name.
	NameIDLength int
	// Database is true if Pattern matches opencode's SQLite databases, each of which holds many transcripts.
	Database bool

	parseRecord func(log *Log, line []byte)
}

// A Program is one process of a pane's foreground job.
type Program struct {
	PID  int
	Name string
	Args []string
	// IsInteractiveShell marks an interactive shell, which is in the foreground only at its prompt.
	IsInteractiveShell bool
}

// DetectAgent returns the adapter and pid of the first agent in programs, which lists parents first. An agent in print
// mode counts as an ordinary command.
func DetectAgent(programs []Program) (*Adapter, int) {
	a, program := findAgent(programs, nil)
	return a, program.PID
}

// findAgent is like DetectAgent, but returns a Program whose Args are the agent's own arguments. reporter is the agent
// named by the pane's status reports, or nil. It also matches a program name that is only a version number.
func findAgent(programs []Program, reporter *Adapter) (*Adapter, Program) {
	for _, p := range programs {
		for _, a := range adapters {
			args, ok := a.matchProgram(p)
			ok = ok || a == reporter && a.versionsDirectory != "" && versionPattern().MatchString(p.Name)
			if ok && a.isBatchMode(args) {
				return nil, Program{}
			} else if ok {
				return a, Program{PID: p.PID, Args: args}
			}
		}
	}
	return nil, Program{}
}

var interpreters = []string{"node", "nodejs", "bun", "deno"}

// matchProgram reports whether p is this agent, and returns the arguments after its executable or script.
func (a *Adapter) matchProgram(p Program) (args []string, ok bool) {
	isAgentFile := func(file string) bool {
		name := strings.TrimPrefix(path.Base(file), ".")
		extension := path.Ext(name)
		return strings.TrimSuffix(name, extension) == a.Name && slices.Contains([]string{"", ".exe", ".js"}, extension)
	}
	if len(p.Args) == 0 {
		return nil, isAgentFile(p.Name)
	}
	if isAgentFile(p.Args[0]) || a.isVersionedPath(p.Args[0]) {
		return p.Args[1:], true
	}
	scriptIndex := 1 + slices.IndexFunc(p.Args[1:], func(arg string) bool { return !strings.HasPrefix(arg, "-") })
	isInterpreted := slices.Contains(interpreters, path.Base(p.Args[0]))
	script := p.Args[scriptIndex]
	isAgentScript := isAgentFile(script) || a.packagePath != "" && strings.Contains(script, a.packagePath)
	if scriptIndex > 0 && (isInterpreted || isAgentFile(p.Name)) && isAgentScript {
		return p.Args[scriptIndex+1:], true
	}
	return p.Args[1:], isAgentFile(p.Name)
}

var versionPattern = lazyRegexp(`^\d+\.\d+\.\d+`)

func (a *Adapter) isVersionedPath(file string) bool {
	directory, name := path.Split(file)
	return a.versionsDirectory != "" && strings.HasSuffix(directory, a.versionsDirectory) &&
		versionPattern().MatchString(name)
}

func (a *Adapter) isBatchMode(args []string) bool {
	line := a.flags.parse(args)
	return line.hasFlag(a.batchFlags...) || line.hasFlag("--help", "--version") ||
		slices.Contains(a.batchCommands, line.getPositional(0))
}

// detectAgentInCommand returns the agent that a simple command line starts, or nil.
func detectAgentInCommand(command string) *Adapter {
	words := strings.Fields(command)
	if len(words) > 2 && words[0] == "cd" && words[2] == "&&" {
		words = words[3:]
	}
	for len(words) > 0 && (words[0] == "exec" || words[0] == "env" || strings.Contains(words[0], "=")) {
		words = words[1:]
	}
	a, _ := DetectAgent([]Program{{Args: words}})
	return a
}

func findAdapterByAppName(app string) *Adapter {
	if i := slices.IndexFunc(adapters, func(a *Adapter) bool { return cmp.Or(a.appName, a.Name) == app }); i >= 0 {
		return adapters[i]
	}
	return nil
}

// hasSpinner reports whether title starts with a spinner character.
func hasSpinner(title string) bool {
	for _, r := range title {
		return r > '⠀' && r <= '⣿' || r >= '◐' && r <= '◓'
	}
	return false
}
