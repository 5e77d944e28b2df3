// Package settings parses the configuration file. It does no I/O.
package settings

// Settings holds the values that the configuration file can set. Each setting also has an entry in listDefinitions.
type Settings struct {
	// Layout is the name of the initial layout; empty means the split tree.
	Layout string
	// Scrollback is nil unless configured: its default depends on the kind of session.
	Scrollback *int
	// Term replaces the default TERM of new panes, unless it is empty.
	Term string
	// MasterPercent is the master area's share, from 10 to 90, and MasterCount its number of panes.
	MasterPercent, MasterCount int
	// SpiralCols and SpiralRows are the minimum window size at which the auto layout is a spiral.
	SpiralCols, SpiralRows int
	// Prefix and the map keys in Keys use the names that input.FormatKey returns.
	Prefix   string
	ShowKeys bool
	Keys     Keys
	// Hooks maps each event to a command line.
	Hooks map[Hook]string
}

// Keys overrides the default bindings. A value is an action, such as "set_layout:tall", or a command, such as ":silence
// 30". An empty value unbinds the key.
type Keys struct{ Normal, Prefix map[string]string }

// A Hook is an event that can run a command.
type Hook string

// The hooks.
const (
	OnExit    Hook = "exit"
	OnBlocked Hook = "blocked"
	OnTurn    Hook = "turn"
	OnBell    Hook = "bell"
)
