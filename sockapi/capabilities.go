package sockapi

// CapabilitiesResult describes a session and the magmux that runs it.
type CapabilitiesResult struct {
	Protocol int    `json:"protocol" help:"the protocol's version, 1"`
	Version  string `json:"version" help:"magmux's version"`
	Commit   string `json:"commit" help:"the commit it was built from, if known"`
	PID      int    `json:"pid" help:"magmux's process id"`
	Sock     string `json:"sock" help:"the socket's path"`
	Name     string `json:"name" help:"the session's name, or else its pid"`
	SessionInfo
	Size
	GridMode   bool     `json:"gridMode" help:"whether it was started with commands (-e or -g)"`
	Scrollback int      `json:"scrollback" help:"the rows of history that each pane keeps"`
	Verbs      []string `json:"verbs" help:"every verb"`
	Events     []string `json:"events" help:"every type of event"`
}

// SessionInfo is a session's directory, kind and attachment state.
type SessionInfo struct {
	Dir      string      `json:"dir" help:"the directory that it was started in"`
	Kind     SessionKind `json:"kind" help:"foreground, background (started by attach) or headless"`
	Attached bool        `json:"attached" help:"whether a terminal is showing it"`
}
