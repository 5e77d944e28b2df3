package saved

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"magmux/model/layout"
	"magmux/panes"
)

// MaxSilenceSeconds is the largest threshold of a silence monitor.
const MaxSilenceSeconds = 24 * 60 * 60

// validate returns an error unless a session can be restored from s.
func (s *Session) validate() error {
	if len(s.Panes) > MaxPanes {
		return fmt.Errorf("it has %d panes, and the maximum is %d", len(s.Panes), MaxPanes)
	}
	if err := cmp.Or(
		validateDirectory(s.Dir),
		validateEnum("layout", s.Layout, layout.ListNames()...),
		validateRange("master.percent", s.Master.Percent, layout.MinMasterPercent, layout.MaxMasterPercent),
		validateRange("master.count", s.Master.Count, 1, layout.MaxMasterCount),
		validateEnum("statusBar", cmp.Or(s.StatusBar, StatusBarShown), StatusBarShown, StatusBarHidden),
	); err != nil {
		return err
	}
	tree := treeValidator{remainingPanes: map[int]bool{}}
	for i, p := range s.Panes {
		if err := p.validate(); err != nil {
			return fmt.Errorf("pane %d: %w", p.ID, err)
		}
		conflicts := func(other Pane) bool { return other.ID == p.ID || p.Drawer != "" && other.Drawer == p.Drawer }
		if slices.ContainsFunc(s.Panes[:i], conflicts) {
			return fmt.Errorf("pane %d has the same id or drawer as another pane", p.ID)
		}
		if p.Drawer == "" {
			tree.remainingPanes[p.ID] = true
		}
	}
	if len(tree.remainingPanes) == 0 {
		return errors.New("it has no panes")
	}
	if err := tree.validateNode(s.Tree); err != nil {
		return fmt.Errorf("tree: %w", err)
	}
	if i := slices.IndexFunc(s.Panes, func(p Pane) bool { return tree.remainingPanes[p.ID] }); i >= 0 {
		return fmt.Errorf("pane %d is not in the tree", s.Panes[i].ID)
	}
	return nil
}

func (p *Pane) validate() error {
	switch {
	case p.ID < 0:
		return errors.New("id must not be negative")
	case strings.ContainsFunc(p.UID, unicode.IsControl):
		return errors.New("uid contains a control character")
	case p.Resume != nil && strings.ContainsFunc(p.Resume.Line, unicode.IsControl): // it may be typed at a prompt
		return errors.New("resume contains a control character")
	case p.Drawer != "" && p.Command != nil:
		return errors.New("a drawer must not have a command")
	}
	return cmp.Or(
		panes.CheckLabel(p.Label),
		validateDirectory(p.Dir),
		validateRange("silence", p.SilenceSeconds, 0, MaxSilenceSeconds),
		validateEnum("drawer", cmp.Or(p.Drawer, ShellDrawer), ShellDrawer, ClaudeDrawer),
		p.Command.validate(),
		p.Resume.validate(),
	)
}

func (c *Command) validate() error {
	switch {
	case c == nil:
		return nil
	case strings.TrimSpace(c.Line) == "" || strings.ContainsRune(c.Line, 0):
		return errors.New("a command line is empty or contains a NUL")
	}
	return validateDirectory(c.Dir)
}

// treeValidator tracks the panes that have not yet appeared in the tree, and whether the panel has.
type treeValidator struct {
	remainingPanes map[int]bool
	hasPanel       bool
}

func (v *treeValidator) validateNode(n *Node) error {
	switch {
	case n == nil:
		return errors.New("a node is missing")
	case *n == Node{Panel: true} && !v.hasPanel:
		v.hasPanel = true
		return nil
	case n.Pane != nil && *n == Node{Pane: n.Pane}:
		if !v.remainingPanes[*n.Pane] {
			return fmt.Errorf("pane %d appears twice, is a drawer, or is not in panes", *n.Pane)
		}
		delete(v.remainingPanes, *n.Pane)
		return nil
	case n.Pane != nil || n.Panel:
		return errors.New("each node must be a pane, a split, or the only panel")
	case !(n.Ratio > 0 && n.Ratio < 1):
		return fmt.Errorf("ratio must be between 0 and 1, not %v", n.Ratio)
	}
	return cmp.Or(
		validateEnum("split", n.Split, SideBySide, Stacked), v.validateNode(n.First), v.validateNode(n.Second),
	)
}

// IsValidDirectory reports whether path is allowed as a directory in a saved file.
func IsValidDirectory(path string) bool {
	return filepath.IsAbs(path) && !strings.ContainsRune(path, 0)
}

func validateDirectory(dir string) error {
	if dir != "" && !IsValidDirectory(dir) {
		return fmt.Errorf("dir must be an absolute path, not %.40q", dir)
	}
	return nil
}

func validateEnum(field, value string, choices ...string) error {
	if !slices.Contains(choices, value) {
		return fmt.Errorf("%s must be one of %s, not %.40q", field, strings.Join(choices, ", "), value)
	}
	return nil
}

func validateRange(field string, value, minValue, maxValue int) error {
	if value < minValue || value > maxValue {
		return fmt.Errorf("%s must be from %d to %d, not %d", field, minValue, maxValue, value)
	}
	return nil
}
