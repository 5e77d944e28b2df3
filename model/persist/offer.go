package persist

import (
	"cmp"
	"errors"
	"fmt"
	"syscall"

	"magmux/model/command"
	"magmux/model/event"
	"magmux/model/saved"
	"magmux/model/session"
	"magmux/panes"
	"magmux/panes/program"
	"magmux/sockapi"
	"magmux/sockapi/sanitize"
	"magmux/sockapi/shellwords"
)

// A restored pane starts a shell, and offers its old command. The offer is only drawn:
// nothing of it reaches the shell until the user runs it.

// getOffer returns the command that pane offers, or nil.
func getOffer(pane *session.Pane) *saved.Command {
	switch {
	case !pane.Running():
	case pane.Persisted.OffersResume:
		return pane.Persisted.Resume
	case pane.Kind == panes.Shell:
		return pane.Persisted.Command
	}
	return nil
}

// GetVisibleOffer returns the offer to draw over pane, or nil while a program is in the foreground.
// If isPromptLow is set, the middle of the pane would cover the prompt.
func (p *Persist) GetVisibleOffer(pane *session.Pane) (offer *saved.Command, isPromptLow bool) {
	state := p.states[pane.ID]
	if state != nil && state.isBusy {
		return nil, false
	}
	return getOffer(pane), state != nil && state.isPromptLow
}

// runOffer respawns a pane that offers nothing.
func (p *Persist) runOffer(c *command.Context) error {
	pane, offer := c.Pane, getOffer(c.Pane)
	switch {
	case c.IsConfirmed && (offer == nil || offer.Line != c.Text):
	case c.IsConfirmed:
		return p.runCommand(c, offer.Line, cmp.Or(getWorkingDirectory(pane), pane.Spec.Dir))
	case offer == nil:
		p.respawn(c)
	case p.states.GetOrCreate(pane.ID).isBusy:
		name := cmp.Or(pane.Foreground.Name, "a program")
		return fmt.Errorf("cannot rerun while %s is running: wait for the shell's prompt", name)
	case p.session.Config.Saving.FallbackDirectories[offer.Dir] != "" && getWorkingDirectory(pane) != offer.Dir:
		c.Text = offer.Line // the answer applies only to this offer
		c.Confirm(sanitize.SanitizeLine(offer.Dir) + " was not found. Run it in this shell's directory?")
	default:
		return p.runCommand(c, offer.Line, offer.Dir)
	}
	return nil
}

func (p *Persist) respawn(c *command.Context) {
	p.session.Publish(command.NewInvocation(sockapi.Respawn, sockapi.PaneArgs{Pane: sockapi.ByID(c.Pane.ID)}, c.Origin))
}

// runCommand turns a restored command pane back into one. An agent that was started
// at a shell's prompt is typed there again, where its aliases and PATH apply.
func (p *Persist) runCommand(c *command.Context, line, directory string) error {
	s, pane, state := p.session, c.Pane, p.states.GetOrCreate(c.Pane.ID)
	if pane.Persisted.Command != nil {
		s.RecordExit(pane, 128+int(syscall.SIGHUP))
		pane.Kind, pane.Spec = panes.Command, program.Spec{Command: line, Dir: directory}
		pane.Persisted.OffersResume, state.isExitClassified = false, true
		p.respawn(c)
		return nil
	}
	if directory != "" && directory != cmp.Or(getWorkingDirectory(pane), pane.Spec.Dir) {
		if !canTypeLiterally(directory) {
			return fmt.Errorf("cd to %q first: its name cannot be typed safely", directory)
		}
		line = "cd " + shellwords.Quote(directory) + " && " + line
	}
	const clearLine = "\x05\x15" // Ctrl-E, Ctrl-U
	keys := []byte(clearLine + line + "\r")
	pane.Persisted.OffersResume = false
	pane.Viewport(int(c.Origin.Terminal)).LeaveScroll()
	pane.ClearDraft()
	s.WriteUserInput(pane, c.Origin.Terminal, keys)
	state.recordInput(keys, s.Now())
	s.Publish(event.CommandTyped{Pane: pane.ID})
	s.Redraw()
	return nil
}

// dismissOffer also removes the offer from the file. Dismissing a resume command may reveal the pane's own command.
func dismissOffer(c *command.Context) error {
	switch fields := &c.Pane.Persisted; {
	case getOffer(c.Pane) == nil:
		return errors.New("this pane has no restored command to dismiss")
	case fields.OffersResume:
		fields.Resume, fields.OffersResume = nil, false
	default:
		fields.Command = nil
	}
	c.Session.MarkStructureChanged()
	return nil
}
