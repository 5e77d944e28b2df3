package transcript

import (
	"cmp"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"magmux/panes/agent"
	"magmux/panes/program"
)

// A location has the paths of one agent process's files.
type location struct {
	// root is the agent's data directory, and dir its working directory.
	root, dir string
	// sessionDirectory, if not empty, holds the transcripts instead of the directories under root.
	sessionDirectory string
	statusFilePath   string
	// reportsSession is true if the agent has the token with which it reports its session.
	reportsSession bool
}

// resolvePath resolves path against p's working directory and HOME. It returns "" if path is empty or its base
// directory is unknown.
func resolvePath(p program.ProcessDetails, path string) string {
	base := p.Dir
	if rest, found := strings.CutPrefix(path, "~/"); found {
		base, path = program.Getenv(p.Env, "HOME"), cmp.Or(rest, ".")
	}
	switch {
	case filepath.IsAbs(path):
		return path
	case path == "" || base == "":
		return ""
	}
	return filepath.Join(base, path)
}

// updateLocation uses the innermost process, because a wrapper may have changed the environment.
func (r *Reader) updateLocation() {
	store := r.store
	for _, p := range r.listProcesses() {
		configuredRoot := cmp.Or(r.hint.AgentDirectory, program.Getenv(p.Env, store.RootVariable))
		root := resolvePath(p, cmp.Or(configuredRoot, "~/"+store.DefaultRoot))
		if root == "" {
			continue
		}
		r.location = location{
			root:           filepath.Join(root, store.Subdirectory),
			dir:            cmp.Or(resolvePath(p, r.hint.WorkingDirectory), p.Dir),
			reportsSession: store.TokenVariable != "" && program.Getenv(p.Env, store.TokenVariable) != "",
		}
		if store.SessionVariable != "" {
			r.sessionDirectory = resolvePath(p, r.getConfiguredSessionDirectory(p))
		}
		if store.StatusDir == "" {
			continue
		}
		// A killed process leaves a stale file, which must not be attributed to a later process with the same pid.
		path := filepath.Join(r.root, store.StatusDir, strconv.Itoa(p.PID)+".json")
		processStatus, ok := agent.ParseProcessStatus(readSmallFile(path))
		if ok && (p.Start == "" || cmp.Or(processStatus.ProcStart, p.Start) == p.Start) {
			r.statusFilePath = path
			return
		}
	}
}

// getConfiguredSessionDirectory follows pi's precedence: the flag, the variable, the project's settings, the user's.
func (r *Reader) getConfiguredSessionDirectory(p program.ProcessDetails) string {
	return cmp.Or(
		r.hint.SessionDirectory,
		program.Getenv(p.Env, r.store.SessionVariable),
		agent.ParseSessionDirectory(readSmallFile(filepath.Join(p.Dir, ".pi", "settings.json"))),
		agent.ParseSessionDirectory(readSmallFile(filepath.Join(r.root, "settings.json"))),
	)
}

// storeExists reports whether the agent's transcript store exists at the expected location.
func (r *Reader) storeExists() bool {
	if r.store.Database {
		return len(r.globTranscripts(r.store.Pattern)) > 0
	}
	_, err := os.Stat(r.root)
	return err == nil || r.sessionDirectory != ""
}

// globTranscripts returns the transcripts whose file names match pattern.
func (r *Reader) globTranscripts(pattern string) []string {
	directory := filepath.Join(escapeGlob(r.root), filepath.Dir(r.store.Pattern))
	if r.sessionDirectory != "" {
		directory = escapeGlob(r.sessionDirectory)
	}
	paths, _ := filepath.Glob(filepath.Join(directory, pattern)) // the pattern is well formed
	return paths
}

var escapeGlob = strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`).Replace

// findSessionPaths returns the transcripts that may belong to session, which is an id or a path.
func (r *Reader) findSessionPaths(session string) []string {
	if filepath.IsAbs(session) {
		return []string{session}
	}
	if r.store.Database {
		paths := r.globTranscripts(r.store.Pattern)
		for i := range paths {
			paths[i] += sessionSeparator + session
		}
		return paths
	}
	id := filepath.Base(session)
	id = id[:min(len(id), cmp.Or(r.store.NameIDLength, len(id)))]
	return r.globTranscripts("*" + escapeGlob(id) + ".jsonl")
}
