package ui

import (
	"errors"
	"slices"
	"strings"

	"magmux/model/command"
	"magmux/model/dialog"
	"magmux/model/effect"
	"magmux/panes"
)

// Commands returns the submodel's entries of the command table.
func (u *Clients) Commands() []command.Command {
	return slices.Concat(u.listInputCommands(), u.listDialogCommands(), u.listGuardedCommands(),
		u.listTerminalCommands(), u.listScrollCommands(), u.listSelectCommands())
}

// newHandler returns a handler that also receives the client which invoked the command.
func (u *Clients) newHandler(handle func(*Client, *command.Context) error) command.Handler {
	return command.Do(func(c *command.Context) error { return handle(u.getCaller(c), c) })
}

func (u *Clients) listInputCommands() []command.Command {
	return []command.Command{
		{
			Name: "sync", Words: "sync", Argument: command.OnOff, Help: "Type into every pane at once",
			Section: command.PaneSection, Position: 9, Handler: u.newHandler(setSync),
		},
		{
			Name: "paste_from_buffer", Words: "paste", Keys: "]", Help: "Paste what was last copied",
			Section: command.TextSection, Position: 3,
			Target: command.ProcessPane, Handler: u.newHandler(pasteCopiedText),
		},
		{
			Name: "normal_mode", PrefixKeys: "esc", Hint: "normal", Help: "Normal mode: keys act with no prefix",
			Section: command.GeneralSection, Position: 1, Handler: u.newNormalModeHandler(true),
		},
		{
			Name: "passthrough", Keys: "i", Hint: "type", Help: "Back to typing in the pane",
			Section: command.GeneralSection, Position: 2, Handler: u.newNormalModeHandler(false),
		},
		{
			Name: "showkeys", Words: "showkeys", Argument: command.OnOff, Help: "Show the keys that you press",
			Section: command.GeneralSection, Position: 6, Handler: u.newHandler(setShowKeys),
		},
		{
			Name: "reload", Words: "reload", Help: "Read the configuration again",
			Section: command.GeneralSection, Position: 7, Handler: command.Do(reloadSettings),
		},
	}
}

func setSync(client *Client, c *command.Context) error {
	client.isSyncOn = c.ParseOnOff(client.isSyncOn)
	if client.isSyncOn {
		client.showNotice(panes.Warning, "sync on: you type into every pane")
	} else {
		client.showNotice(panes.Info, "sync off")
	}
	return nil
}

func pasteCopiedText(client *Client, c *command.Context) error {
	if client.copiedText == "" {
		return errors.New("nothing has been copied")
	}
	client.GetViewport(c.Pane).LeaveScroll()
	client.pasteText(strings.ReplaceAll(client.copiedText, "\n", "\r")) // as a terminal pastes
	return nil
}

func (u *Clients) newNormalModeHandler(isNormalMode bool) command.Handler {
	return u.newHandler(func(client *Client, _ *command.Context) error {
		client.keyboard.isNormalMode = isNormalMode
		if p := client.FocusedPane(); p != nil {
			client.GetViewport(p).LeaveScroll()
		}
		return nil
	})
}

func setShowKeys(client *Client, c *command.Context) error {
	client.showsKeys, client.recentKeys = c.ParseOnOff(client.showsKeys), nil
	return nil
}

func reloadSettings(c *command.Context) error {
	c.Session.Emit(effect.LoadSettings{})
	return nil
}

// newDialogHandler returns a handler that opens the dialog from create, unless that returns an error.
func (u *Clients) newDialogHandler(create func(*command.Context) (dialog.Dialog, error)) command.Handler {
	return u.newHandler(func(client *Client, c *command.Context) error {
		created, err := create(c)
		if err == nil {
			client.openDialog(created)
		}
		return err
	})
}

func (u *Clients) listDialogCommands() []command.Command {
	return []command.Command{
		{
			Name: "open_switcher", Words: "switch panes", Keys: "o", PrefixKeys: "space",
			Argument: command.Argument{Usage: "[FILTER]"}, Help: "Go to any pane of any session",
			Section: command.SessionSection, Position: 2,
			Handler: u.newDialogHandler(func(c *command.Context) (dialog.Dialog, error) {
				return dialog.NewSwitcher(c.Text), nil
			}),
		},
		{
			Name: "open_new_session_prompt", Words: "new", Keys: "N",
			Argument: command.Argument{Usage: "[DIR]"}, Help: "Go to a directory's session",
			Section: command.SessionSection, Position: 3,
			Handler: u.newDialogHandler(func(c *command.Context) (dialog.Dialog, error) {
				return dialog.NewDirectoryPrompt(c.Text), c.Session.Config.CheckDetachable()
			}),
		},
		{
			Name: "open_pane_picker", Words: "attach", Keys: "A", Help: "Share or take another session's pane",
			Section: command.SessionSection, Position: 4,
			Handler: u.newDialogHandler(func(c *command.Context) (dialog.Dialog, error) {
				return dialog.NewPanePicker(), c.Session.Config.CheckDetachable()
			}),
		},
		{
			Name: "sessions", Words: "sessions ls", Help: "List the sessions, running and saved",
			Section: command.SessionSection, Position: 5,
			Handler: u.newDialogHandler(func(*command.Context) (dialog.Dialog, error) {
				return dialog.NewSessionList(), nil
			}),
		},
		{
			Name: "command_prompt", Keys: ":", Hint: "command", Help: "The command prompt",
			Section: command.GeneralSection, Position: 3,
			Handler: u.newDialogHandler(func(c *command.Context) (dialog.Dialog, error) {
				return dialog.NewPrompt(c.Session.Window().Focus()), nil
			}),
		},
		{
			Name: "show_help", Words: "help", Keys: "?", Hint: "help", Help: "This help",
			Section: command.GeneralSection, Position: 8,
			Handler: u.newDialogHandler(func(*command.Context) (dialog.Dialog, error) { return dialog.NewHelp(), nil }),
		},
	}
}
