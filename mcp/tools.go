package mcp

// declareTools returns every tool. A client sends all of this to its model with each request, so keep it short. An
// argument's name ends in ! if it is required.
func declareTools() []tool {
	return []tool{
		declareTool("list_sessions", readOnly, listSessions, "",
			"List the running sessions and their panes. Only needed with several, or none."),
		declareTool("attach_session", nonDestructive, attachSession, "id pid sock",
			"Make one session the default for the other tools. Not needed inside magmux, or with only one."),
		declareTool("request_session", readOnly, requestSession, "cmd id",
			"Explain how to start a session when there is none. Starts nothing."),
		declareTool("list_panes", readOnly, listPanes, "",
			"List the panes with id, label, state, command and pid. "+
				"The one marked self is yours, and cannot be driven."),
		declareTool("open_pane", destructive, openPane, "cmd! label cwd env target split",
			"Start a command in a new pane: an agent, a shell, a server. Returns at once."),
		declareTool("close_pane", destructive, closePane, "pane! force",
			"Close a pane and end what runs in it."),
		declareTool("set_layout", nonDestructive, setLayout, "name ratio masters master",
			"Arrange and resize the panes on screen. Ends nothing."),
		declareTool("read_pane", readOnly, readPane, "pane offset lines since allow_loss transcript rest",
			"Read a pane's state and screen. "+
				"For an agent's history use transcript; for a shell's or server's, offset or since."),
		declareTool("send_keys", destructive, sendKeys, "pane! text keys enter force",
			"Type text and press keys (enter, esc, tab, up, ctrl-c, y), without waiting. "+
				"For dialogs, full-screen programs and interrupts."),
		declareTool("send_and_wait", destructive, sendAndWait, "pane! text! timeout_ms",
			"Give a coding agent one instruction and get that turn's answer, or the question it is blocked on. "+
				"Waits for the agent to be ready. On timeout, returns a turn for wait_for."),
		declareTool("run_command", destructive, runCommand, "pane! text! timeout_ms",
			"Run a command at a shell pane's prompt and get its output and exit code. For an agent use send_and_wait."),
		declareTool("wait_for", readOnly, waitFor, "pane panes until pattern since quiet_ms turn timeout_ms",
			"Wait for a turn to end, text to appear, an exit or quiet. Use instead of polling read_pane."),
	}
}
