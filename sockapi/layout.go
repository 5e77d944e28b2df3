package sockapi

// LayoutArgs has the settings to change. With none set, the verb only returns the layout.
type LayoutArgs struct {
	Name    string  `json:"name,omitempty" help:"tall, wide, columns, rows, grid, spiral, centered, stack, monocle, auto; split, the tree of splits; or next"`
	Ratio   float64 `json:"ratio,omitzero" help:"the master area's share, from 0.1 to 0.9"`
	Masters int     `json:"masters,omitzero" help:"the panes in the master area"`
}

// LayoutResult is how the panes are arranged.
type LayoutResult struct {
	Layout  string   `json:"layout" help:"the layout's name"`
	Ratio   float64  `json:"ratio" help:"the master area's share"`
	Masters int      `json:"masters" help:"the panes in the master area"`
	Zoomed  bool     `json:"zoomed" help:"whether the focused pane has the whole window"`
	Slots   []PaneID `json:"slots" help:"the panes' ids in the layout's order, masters first"`
}

// ZoomArgs selects the pane to zoom.
type ZoomArgs struct {
	Pane PaneRef `json:"pane,omitzero" help:"the pane, which gets the focus; by default the focused one"`
	On   *bool   `json:"on,omitzero" help:"whether to zoom; by default toggle"`
}

// RenameArgs is a pane's new label.
type RenameArgs struct {
	PaneArgs
	Label string `json:"label" help:"not all digits; empty clears it"`
}

// RenameResult confirms a label.
type RenameResult struct {
	Pane  PaneID `json:"pane" help:"the pane's id"`
	Label string `json:"label" help:"its label"`
}

// DrawerArgs selects a drawer and an action.
type DrawerArgs struct {
	Action string `json:"action,omitempty" help:"toggle (the default), show, hide, or reset, which ends its process and starts another"`
	Claude bool   `json:"claude,omitzero" help:"the Claude Code drawer, in place of the shell's"`
}

// DrawerResult names the drawer's pane, for the verbs that read and drive panes.
type DrawerResult struct {
	Pane  *PaneID `json:"pane,omitzero" help:"its pane's id, once it has been started"`
	Shown bool    `json:"shown" help:"whether it is visible and focused"`
}
