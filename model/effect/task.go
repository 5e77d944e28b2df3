package effect

import (
	"magmux/model/saved"
	"magmux/model/settings"
	"magmux/sockapi"
)

// Background tasks use files and other programs, and so run outside the event loop's goroutine.
type (
	// LoadSettings reads the configuration again. Its result is SettingsLoaded.
	LoadSettings struct{}
	// SettingsLoaded has the new settings, and a line for each entry that was skipped.
	SettingsLoaded struct {
		Settings settings.Settings
		Problems []string
	}

	// RunHook runs a command line with Event as JSON on its stdin. A failure is reported by TaskCompleted.
	RunHook struct {
		Command string
		Event   HookEvent
		// Env and Dir are the session's.
		Env []string
		Dir string
	}
	// HookEvent is the input of a hook.
	HookEvent struct {
		Event settings.Hook `json:"event"`
		sockapi.PaneState
	}
	// SaveCapture writes Text to Path, which is absolute or starts with "~/". If Path is empty
	// it writes the file Name in the captures directory. Its result is TaskCompleted.
	SaveCapture struct {
		Path, Name string
		Text       []byte
	}
	// TaskCompleted is the result of a background task, as text for the user.
	TaskCompleted struct {
		Text   string
		Failed bool
	}

	// Save writes the session's file. Its result is Saved.
	Save struct {
		Path    string
		Session saved.Session
		// PreserveExisting is set if the file at Path is not this session's, and must be kept under another name.
		PreserveExisting bool
	}
	// Saved is the result of Save.
	Saved struct {
		Panes int
		Err   error
	}
)

func (LoadSettings) effect() {}
func (RunHook) effect()      {}
func (SaveCapture) effect()  {}
func (Save) effect()         {}
