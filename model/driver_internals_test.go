package model

import (
	"magmux/panes"
	"magmux/sockapi"
)

// This file has the driver's only uses of the model's unexported names.

// listPanes returns the result of the list verb, without its foreground poll, and also after the session has ended.
func (d *driver) listPanes() []sockapi.PaneState { return d.model.monitor.ListPaneStates() }

// getPane returns a pane's emulator, agent tracker and other state, to inject a fault or read what no verb reports.
func (d *driver) getPane(paneID int) *panes.Pane {
	return &d.model.session.FindPane(sockapi.PaneID(paneID)).Pane
}

// recomputeLayout computes every pane's geometry again, with none of the shortcuts of a focus change or a resize.
func (d *driver) recomputeLayout() {
	d.model.session.Rearrange()
	d.model.drainEvents()
}
