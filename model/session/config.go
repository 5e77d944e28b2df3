package session

import (
	"cmp"
	"path/filepath"
	"slices"
	"time"

	"magmux/model/effect"
	"magmux/model/event"
	"magmux/model/layout"
	"magmux/model/saved"
	"magmux/model/settings"
	"magmux/panes/grid"
	"magmux/panes/theme"
	"magmux/sockapi"
)

// Config is the input from which a session starts.
type Config struct {
	// Commands are the first panes. If it is empty, the session starts with three shells.
	Commands   []Command
	Cols, Rows int
	// Headless is set if the session does not depend on a terminal, so that one can attach and detach.
	Headless bool
	// Persistent is set for a background session, which is a Headless one that attach started.
	Persistent bool
	// Wait ends the session once every pane is done.
	Wait bool
	// NoIdleDone keeps an idle agent from counting as done.
	NoIdleDone bool
	// Background is set if the session was started to be driven later, so a blocked agent does not end it.
	// It need not be Persistent.
	Background bool
	// WaitFor has the labels of the panes that Wait applies to. If it is nil, Wait applies to all panes.
	WaitFor []string
	// Timeout, if not 0, is the session's maximum duration.
	Timeout time.Duration
	// CloseAfter, if set, is the delay between the end of a driver's run and the end of the session.
	CloseAfter *time.Duration
	// Log emits every pane's output as effect.WriteLog.
	Log        bool
	ShowPanel  bool
	HideStatus bool
	Scrollback int
	Settings   settings.Settings
	// Problems has a line for each entry of the configuration that was skipped.
	Problems []string
	// ImageDir is where programs' images are saved. If it is empty they are discarded.
	ImageDir string
	Saving   Saving

	Theme theme.Theme
	// ThemeChoice is the value of --theme, which takes precedence over a terminal's variables.
	ThemeChoice theme.Choice
	// Probing is set if the terminal's colors are being queried.
	Probing                  bool
	SelectionFg, SelectionBg grid.Color

	// Env and Dir are inherited by every pane.
	Env []string
	Dir string
	// AgentLink, if set, is a symbolic link to the ssh agent of the attached terminal.
	AgentLink string
	// UID is unique among all sessions.
	UID             string
	PID             int
	Sock            string
	Version, Commit string
	Started         time.Time
}

// A Command is the command line and the label of an initial pane.
type Command struct{ Line, Label string }

// Saving configures the session's saved file.
type Saving struct {
	// Path is empty if the session is not saved.
	Path string
	// Restore is the content of the file, or nil.
	Restore *saved.Session
	// Unusable is set if a file exists that cannot be restored. It must not be overwritten.
	Unusable bool
	// FallbackDirectories maps each directory of Restore that no longer exists to the one to start in.
	FallbackDirectories map[string]string
	// CommandDir is the directory in which Config.Commands were given.
	CommandDir string
	// HasLayoutFlag is set if a flag chose the layout, which then overrides the saved one.
	HasLayoutFlag bool
}

// Name returns the session's --id, or else its PID.
func (c *Config) Name() string { return sockapi.SessionName(c.Sock) }

// HasExitStatus reports whether the session's exit status may depend on its panes, as with -w or --timeout.
func (c *Config) HasExitStatus() bool { return c.Wait || c.Timeout > 0 }

// EndsWhenDone reports whether -w applies. A session without commands has nothing to wait for.
func (c *Config) EndsWhenDone() bool { return c.Wait && len(c.Commands) > 0 }

// GetSocketPath returns the socket of the session with that name in this session's directory.
// It must be passed through endpoint.ResolveSocketPath before it is dialed.
func (c *Config) GetSocketPath(name string) string {
	if name == c.Name() {
		return c.Sock
	}
	return sockapi.SocketPath(filepath.Dir(c.Sock), name)
}

// CheckName accepts a valid --id, and the PID of a session that has none.
func CheckName(name string) error {
	if sockapi.IsAllDigits(name) {
		return nil
	}
	return sockapi.CheckID(name)
}

// CheckDetachable returns an error if the session cannot run without its terminal.
func (c *Config) CheckDetachable() error {
	if c.Headless {
		return nil
	}
	return sockapi.Unsupported.Errorf("this needs a background session: start one with magmux attach")
}

// Describe returns the session's entry in a listing of sessions.
func (c *Config) Describe(isAttached bool) sockapi.SessionInfo {
	info := sockapi.SessionInfo{Dir: c.Dir, Kind: sockapi.ForegroundSession, Attached: isAttached}
	if c.Persistent {
		info.Kind = sockapi.BackgroundSession
	} else if c.Headless {
		info.Kind = sockapi.HeadlessSession
	}
	return info
}

// getLayout returns the layout and the options that s configures.
func getLayout(s settings.Settings) (layout.Name, layout.Options) {
	return cmp.Or(layout.Name(s.Layout), layout.Split), layout.Options{
		MasterPercent: s.MasterPercent, MasterCount: s.MasterCount, SpiralCols: s.SpiralCols, SpiralRows: s.SpiralRows,
	}
}

// applySettings applies only the values that changed in the file, so a reload keeps the user's choices by key.
func (s *Session) applySettings(loaded effect.SettingsLoaded) {
	previous := s.Config.Settings
	s.Config.Settings, s.Config.Problems = loaded.Settings, loaded.Problems
	if loaded.Settings.Scrollback != nil {
		s.Config.Scrollback = *loaded.Settings.Scrollback
	}
	previousName, old := getLayout(previous)
	activeName, active := s.Window().Layout()
	name, options := getLayout(loaded.Settings)
	name = MergeSetting(previousName, name, activeName)
	options.MasterPercent = MergeSetting(old.MasterPercent, options.MasterPercent, active.MasterPercent)
	options.MasterCount = MergeSetting(old.MasterCount, options.MasterCount, active.MasterCount)
	if name != activeName || options != active {
		if err := s.Window().SetLayout(name, options); err != nil {
			s.Config.Problems = append(slices.Clip(loaded.Problems), err.Error())
		}
		s.Rearrange()
	}
	s.Publish(event.SettingsChanged{Previous: previous})
}

// MergeSetting returns loaded if the file's value has changed, and otherwise active, the value in use.
func MergeSetting[T comparable](previous, loaded, active T) T {
	if previous != loaded {
		return loaded
	}
	return active
}
