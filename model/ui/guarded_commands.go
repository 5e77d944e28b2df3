package ui

import (
	"magmux/model/command"
	"magmux/model/dialog"
	"magmux/model/session"
	"magmux/model/style"
	"magmux/sockapi"
)

// listGuardedCommands returns the commands that end processes, and so may ask first.
func (u *Clients) listGuardedCommands() []command.Command {
	drawerAction := command.Argument{Usage: "[toggle|show|hide|reset]", Choices: command.DrawerActions}
	return []command.Command{
		{
			Name: "request_close", Words: "close", Keys: "x", Help: "Close the pane, after y/n",
			Section: command.PaneSection, Position: 2, Target: command.ProcessPane, Handler: command.Do(confirmClose),
		},
		{
			Name: "toggle_drawer", Words: "drawer", Keys: "~", Argument: drawerAction,
			Help:    "The drawer: a shell over the layout",
			Section: command.PaneSection, Position: 10, Handler: u.newDrawerHandler(session.ShellDrawer),
		},
		{
			Name: "toggle_claude_drawer", Words: "claude", Keys: "C", Argument: drawerAction,
			Help:    "The Claude Code drawer",
			Section: command.PaneSection, Position: 11, Handler: u.newDrawerHandler(session.ClaudeDrawer),
		},
		{
			Name: "quit", Words: "quit", Keys: "q", Help: "Quit, after y/n",
			Section: command.GeneralSection, Position: 9, Handler: u.newHandler(confirmQuit),
		},
		{
			Name: "quit_immediate", PrefixKeys: "q", Hint: "quit", Help: "Quit; asks only if a program is busy",
			Section: command.GeneralSection, Position: 10, Handler: u.newHandler(quitUnlessBusy),
		},
	}
}

func confirmClose(c *command.Context) error {
	s := c.Session
	if c.IsConfirmed {
		s.Close(c.Pane, session.CloseOptions{Force: true, EndsEmptySession: true})
		return nil
	}
	question, affected := "Close "+s.FormatSlotName(c.Pane)+"?", []*session.Pane{c.Pane}
	if c.Pane.HasSlot() && len(s.Window().Slots()) == 1 {
		question, affected = "Close the last pane, and end the session?", s.OpenPanes()
	}
	c.Confirm(style.JoinNonEmpty(" ", describeWork(s, affected), question))
	return nil
}

func (u *Clients) newDrawerHandler(drawer session.Drawer) command.Handler {
	return u.newHandler(func(client *Client, c *command.Context) error {
		args := sockapi.DrawerArgs{Action: c.Text, Claude: drawer == session.ClaudeDrawer}
		invocation := command.NewInvocation(sockapi.Drawer, args, c.Origin)
		if p := c.Session.FindDrawer(drawer); p != nil && c.Text == "reset" {
			client.workGuard.start(client, []*session.Pane{p}, "Reset it?", invocation)
		} else {
			client.invoke(invocation)
		}
		return nil
	})
}

func confirmQuit(client *Client, c *command.Context) error {
	question := "End this session?"
	if work := describeWork(c.Session, c.Session.OpenPanes()); work != "" {
		question = work + " Quit?"
	}
	client.openDialog(dialog.NewConfirmation(question, command.NewShutdown(c.Origin)))
	return nil
}

// quitUnlessBusy asks first if it would end work in progress, or a session that was meant to outlive its terminal.
func quitUnlessBusy(client *Client, c *command.Context) error {
	if c.Session.Config.Headless {
		return confirmQuit(client, c)
	}
	client.workGuard.start(client, c.Session.OpenPanes(), "Quit?", command.NewShutdown(c.Origin))
	return nil
}
