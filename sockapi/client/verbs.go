package client

import (
	"context"

	"magmux/sockapi"
)

// Each verb in sockapi.Verbs has a method here, which a test enforces. Call documents how they use a context.

func discardResult(_ sockapi.None, err error) error { return err }

// Capabilities returns the session's version, verbs and events.
func (c *Client) Capabilities(ctx context.Context) (sockapi.CapabilitiesResult, error) {
	return Call(ctx, c, sockapi.Capabilities, sockapi.None{})
}

// List returns the state of every pane.
func (c *Client) List(ctx context.Context) (sockapi.ListResult, error) {
	return Call(ctx, c, sockapi.List, sockapi.None{})
}

// Capture reads a pane's screen or history.
func (c *Client) Capture(ctx context.Context, args sockapi.CaptureArgs) (sockapi.CaptureResult, error) {
	return Call(ctx, c, sockapi.Capture, args)
}

// Send types text and presses keys.
func (c *Client) Send(ctx context.Context, args sockapi.SendArgs) (sockapi.SendResult, error) {
	return Call(ctx, c, sockapi.Send, args)
}

// Ask gives an agent an instruction, and returns the turn that answers it.
func (c *Client) Ask(ctx context.Context, args sockapi.AskArgs) (sockapi.AskResult, error) {
	return Call(ctx, c, sockapi.Ask, args)
}

// Wait waits until a pane meets a condition.
func (c *Client) Wait(ctx context.Context, args sockapi.WaitArgs) (sockapi.WaitResult, error) {
	return Call(ctx, c, sockapi.Wait, args)
}

// Run types a command at a prompt, and returns its output and status.
func (c *Client) Run(ctx context.Context, args sockapi.RunArgs) (sockapi.RunResult, error) {
	return Call(ctx, c, sockapi.Run, args)
}

// Read returns the lines printed after a cursor.
func (c *Client) Read(ctx context.Context, args sockapi.ReadArgs) (sockapi.ReadResult, error) {
	return Call(ctx, c, sockapi.Read, args)
}

// Subscribe adds a pane's raw output to Events. Tap keeps it apart.
func (c *Client) Subscribe(ctx context.Context, args sockapi.PaneArgs) (sockapi.PaneResult, error) {
	return Call(ctx, c, sockapi.Subscribe, args)
}

// Unsubscribe undoes Subscribe.
func (c *Client) Unsubscribe(ctx context.Context, args sockapi.PaneArgs) (sockapi.PaneResult, error) {
	return Call(ctx, c, sockapi.Unsubscribe, args)
}

// Cancel cancels a request by its id. Canceling a call's context does this automatically.
func (c *Client) Cancel(ctx context.Context, args sockapi.CancelArgs) (sockapi.CancelResult, error) {
	return Call(ctx, c, sockapi.Cancel, args)
}

// OpenPane runs a command in a new pane.
func (c *Client) OpenPane(ctx context.Context, args sockapi.OpenPaneArgs) (sockapi.OpenPaneResult, error) {
	return Call(ctx, c, sockapi.OpenPane, args)
}

// ClosePane closes a pane and ends what runs in it.
func (c *Client) ClosePane(ctx context.Context, args sockapi.ClosePaneArgs) (sockapi.ClosePaneResult, error) {
	return Call(ctx, c, sockapi.ClosePane, args)
}

// Respawn runs an exited pane's command again.
func (c *Client) Respawn(ctx context.Context, args sockapi.PaneArgs) (sockapi.RespawnResult, error) {
	return Call(ctx, c, sockapi.Respawn, args)
}

// Focus focuses a pane.
func (c *Client) Focus(ctx context.Context, args sockapi.PaneArgs) (sockapi.FocusResult, error) {
	return Call(ctx, c, sockapi.Focus, args)
}

// Layout changes or returns the layout.
func (c *Client) Layout(ctx context.Context, args sockapi.LayoutArgs) (sockapi.LayoutResult, error) {
	return Call(ctx, c, sockapi.Layout, args)
}

// Promote makes a pane the master.
func (c *Client) Promote(ctx context.Context, args sockapi.PaneArgs) (sockapi.LayoutResult, error) {
	return Call(ctx, c, sockapi.Promote, args)
}

// Zoom gives a pane the whole window, or puts the layout back.
func (c *Client) Zoom(ctx context.Context, args sockapi.ZoomArgs) (sockapi.LayoutResult, error) {
	return Call(ctx, c, sockapi.Zoom, args)
}

// Rename changes a pane's label.
func (c *Client) Rename(ctx context.Context, args sockapi.RenameArgs) (sockapi.RenameResult, error) {
	return Call(ctx, c, sockapi.Rename, args)
}

// Drawer shows, hides or restarts a drawer.
func (c *Client) Drawer(ctx context.Context, args sockapi.DrawerArgs) (sockapi.DrawerResult, error) {
	return Call(ctx, c, sockapi.Drawer, args)
}

// Resize sets the size of a headless session.
func (c *Client) Resize(ctx context.Context, args sockapi.Size) (sockapi.Size, error) {
	return Call(ctx, c, sockapi.Resize, args)
}

// Status shows a line in the status bar.
func (c *Client) Status(ctx context.Context, args sockapi.StatusArgs) error {
	return discardResult(Call(ctx, c, sockapi.Status, args))
}

// Tint colours a pane's border.
func (c *Client) Tint(ctx context.Context, args sockapi.TintArgs) error {
	return discardResult(Call(ctx, c, sockapi.Tint, args))
}

// Overlay shows a message over a pane.
func (c *Client) Overlay(ctx context.Context, args sockapi.OverlayArgs) error {
	return discardResult(Call(ctx, c, sockapi.Overlay, args))
}

// Transcript returns an agent's latest turns.
func (c *Client) Transcript(ctx context.Context, args sockapi.TranscriptArgs) (sockapi.TranscriptResult, error) {
	return Call(ctx, c, sockapi.Transcript, args)
}

// Explain returns the reason for a pane's state.
func (c *Client) Explain(ctx context.Context, args sockapi.PaneArgs) (sockapi.ExplainResult, error) {
	return Call(ctx, c, sockapi.Explain, args)
}

// Agent reports a hook's event, from inside the agent's pane.
func (c *Client) Agent(ctx context.Context, args sockapi.AgentArgs) error {
	return discardResult(Call(ctx, c, sockapi.Agent, args))
}

// Pilot announces a run, or declares it over.
func (c *Client) Pilot(ctx context.Context, args sockapi.PilotArgs) error {
	return discardResult(Call(ctx, c, sockapi.Pilot, args))
}

// Ledger returns the drivers' requests and the observed turns.
func (c *Client) Ledger(ctx context.Context, args sockapi.LedgerArgs) (sockapi.LedgerResult, error) {
	return Call(ctx, c, sockapi.Ledger, args)
}

// Set stores or removes a note.
func (c *Client) Set(ctx context.Context, args sockapi.SetArgs) error {
	return discardResult(Call(ctx, c, sockapi.Set, args))
}

// Get returns notes.
func (c *Client) Get(ctx context.Context, args sockapi.GetArgs) (sockapi.GetResult, error) {
	return Call(ctx, c, sockapi.Get, args)
}

// Shutdown begins the end of the session. Stop also waits for it.
func (c *Client) Shutdown(ctx context.Context) error {
	return discardResult(Call(ctx, c, sockapi.Shutdown, sockapi.None{}))
}

// Mirror shows another session's pane in this one too.
func (c *Client) Mirror(ctx context.Context, args sockapi.SourceArgs) (sockapi.RemotePaneResult, error) {
	return Call(ctx, c, sockapi.Mirror, args)
}

// Take moves another session's pane to this one.
func (c *Client) Take(ctx context.Context, args sockapi.SourceArgs) (sockapi.RemotePaneResult, error) {
	return Call(ctx, c, sockapi.Take, args)
}

// Save returns once a background session's structure is on disk.
func (c *Client) Save(ctx context.Context) (sockapi.SaveResult, error) {
	return Call(ctx, c, sockapi.Save, sockapi.None{})
}

// Detach sends the session's attached terminal, if it has one, back to its shell.
func (c *Client) Detach(ctx context.Context) (sockapi.DetachResult, error) {
	return Call(ctx, c, sockapi.Detach, sockapi.None{})
}

// Switch moves the session's attached terminal to another session.
func (c *Client) Switch(ctx context.Context, args sockapi.SwitchArgs) error {
	_, err := Call(ctx, c, sockapi.Switch, args)
	return err
}
