// Package sockapi declares magmux's socket protocol: the wire types, the verb table and their encoding. Its subpackages
// endpoint, peer, server and client do the socket I/O. docs/protocol.md is the reference.
package sockapi

// Protocol is the version that capabilities reports. Additions do not change it.
const Protocol = 1

// The verbs. Each is declared here and nowhere else; the model adds its handler.
var (
	Capabilities = declareVerb[None, CapabilitiesResult]("capabilities",
		"Return this magmux's version, verbs and events.")
	List = declareVerb[None, ListResult]("list",
		"Return the state of every pane, including closed ones.")
	Capture = declareVerb[CaptureArgs, CaptureResult]("capture",
		"Read a pane's screen, or its history, as text.")
	Send = declareVerb[SendArgs, SendResult]("send",
		"Type text and press keys in a pane. The reply comes once every byte has reached its terminal.")
	Ask = declareVerb[AskArgs, AskResult]("ask",
		"Send an agent an instruction once it is ready, and wait for the turn that answers it.")
	Wait = declareVerb[WaitArgs, WaitResult]("wait",
		"Wait until a pane shows some text, exits, goes quiet, or its agent has settled or ended a turn.")
	Run = declareVerb[RunArgs, RunResult]("run",
		"Type a command at a shell's prompt, and return its output and status at the next prompt.")
	Read = declareVerb[ReadArgs, ReadResult]("read",
		"Return the lines that a pane has printed since a cursor.")
	Subscribe = declareVerb[PaneArgs, PaneResult]("subscribe",
		"Receive a pane's raw output from now on, as output events.")
	Unsubscribe = declareVerb[PaneArgs, PaneResult]("unsubscribe",
		"Stop a pane's output events.")
	Cancel = declareVerb[CancelArgs, CancelResult]("cancel",
		"Cancel a wait, ask or run of this client. That request fails with the code canceled.")
	OpenPane = declareVerb[OpenPaneArgs, OpenPaneResult]("open_pane",
		"Run a command in a new pane: the other half of one that is split, "+
			"or the last slot of a named layout.").withOrdering()
	ClosePane = declareVerb[ClosePaneArgs, ClosePaneResult]("close_pane",
		"Close a pane and end what runs in it. Its id is never used again.")
	Respawn = declareVerb[PaneArgs, RespawnResult]("respawn",
		"Run an exited pane's command again, under the same id.").withOrdering()
	Focus = declareVerb[PaneArgs, FocusResult]("focus",
		"Focus a pane.")
	Layout = declareVerb[LayoutArgs, LayoutResult]("layout",
		"Arrange the panes by a named layout, or return the current layout.")
	Promote = declareVerb[PaneArgs, LayoutResult]("promote",
		"Make a pane the master, by swapping it with the one in the first slot.")
	Zoom = declareVerb[ZoomArgs, LayoutResult]("zoom",
		"Expand a pane to the whole window, or restore the layout.")
	Rename = declareVerb[RenameArgs, RenameResult]("rename",
		"Change a pane's label.")
	Drawer = declareVerb[DrawerArgs, DrawerResult]("drawer",
		"Show, hide or restart the drawer, a pane that overlays the layout.").withOrdering()
	Resize = declareVerb[Size, Size]("resize",
		"Set the size of a headless session.")
	Status = declareVerb[StatusArgs, None]("status",
		"Show a line of text in the status bar.")
	Tint = declareVerb[TintArgs, None]("tint",
		"Colour a pane's border.")
	Overlay = declareVerb[OverlayArgs, None]("overlay",
		"Show a message over a pane.")
	Transcript = declareVerb[TranscriptArgs, TranscriptResult]("transcript",
		"Return the last turns of a pane's agent, from its transcript.")
	Explain = declareVerb[PaneArgs, ExplainResult]("explain",
		"Return the reason for a pane's state, with the recent signals.")
	Agent = declareVerb[AgentArgs, None]("agent",
		"Report an event from an agent's hook. The caller must be inside the pane.")
	Pilot = declareVerb[PilotArgs, None]("pilot",
		"Announce a run to the control panel, or mark it finished.")
	Ledger = declareVerb[LedgerArgs, LedgerResult]("ledger",
		"Return drivers' requests and magmux's observations.")
	Set = declareVerb[SetArgs, None]("set",
		"Store a note on a pane or on the session.")
	Get = declareVerb[GetArgs, GetResult]("get",
		"Return the notes of a pane or of the session.")
	Shutdown = declareVerb[None, None]("shutdown",
		"Shut the session down normally.")
	Detach = declareVerb[None, DetachResult]("detach",
		"Detach the attached terminal. The session keeps running.")
	Switch = declareVerb[SwitchArgs, None]("switch",
		"Move the attached terminal to another session. On failure it returns and shows the error.")
	Save = declareVerb[None, SaveResult]("save",
		"Write a background session's structure to its file now. It also "+
			"saves automatically after each change.")
	Mirror = declareVerb[SourceArgs, RemotePaneResult]("mirror",
		"Show another session's pane in this one too. That session still owns it.").withOrdering()
	Take = declareVerb[SourceArgs, RemotePaneResult]("take",
		"Move another session's pane to this one, with its running program.").withOrdering()
)

// The verbs that are sent only between magmux processes.
var (
	Attach = declareInternalVerb[AttachArgs, AttachResult]("attach",
		"Show the session on the terminal whose descriptors come with the request.")
	Lend = declareInternalVerb[LinkArgs, PaneTransfer]("lend",
		"Send a pane's output over the link sent with the request, and accept input from it.")
	Yield = declareInternalVerb[LinkArgs, None]("yield",
		"Pause a pane's I/O, and offer its descriptors and a file with its PaneTransfer.")
)
