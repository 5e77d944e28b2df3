package proc

import (
	"path/filepath"
	"slices"
	"strings"

	"magmux/sockapi/shellwords"
)

// Login profiles damage the PATH that a pane inherits. Debian's replaces it. macOS's path_helper
// keeps its entries, but behind the system directories.

// These variables carry the script that repairs PATH, which keeps it out of the command line that
// ps and the shell's errors show.
const (
	// commandRestoreVariable is for the login shell that runs a pane's command.
	commandRestoreVariable = "MAGMUX_RESTORE_PATH"
	// loginRestoreVariable is for the integration script of an interactive login shell.
	loginRestoreVariable = "MAGMUX_RESTORE_LOGIN_PATH"
)

// restoreLeadingEntry moves $_dir to the front of $_path unless it precedes the system directories.
// Entries are visited last to first, so after one has moved all the rest must, to keep their order.
const restoreLeadingEntry = `_head=${_path%%:/usr/bin:*}:; ` +
	`[ -n "$_moved" ] || case ${_head%%:/bin:*}: in *":$_dir:"*) continue;; esac; ` +
	`case $_path in *":$_dir:"*) _path=${_path%%":$_dir:"*}:${_path#*":$_dir:"};; esac; ` +
	`_path=:$_dir$_path; _moved=1`

// restoreTrailingEntry appends $_dir to $_path if it is missing.
const restoreTrailingEntry = `case $_path in *":$_dir:"*) ;; *) _path=$_path$_dir:;; esac`

// buildRestorePathScript returns a script for shell that adds the entries of inheritedPath that
// PATH lacks, puts those that preceded the system directories ahead of them again, and unsets
// variable. It returns "" for a shell whose syntax is unknown.
func buildRestorePathScript(shell, variable, inheritedPath string) string {
	entries := slices.DeleteFunc(filepath.SplitList(inheritedPath), func(entry string) bool { return entry == "" })
	systemIndex := slices.IndexFunc(entries, func(entry string) bool { return entry == "/usr/bin" || entry == "/bin" })
	if systemIndex < 0 {
		systemIndex = len(entries)
	}
	slices.Reverse(entries[:systemIndex])
	script := `_path=:${PATH:+$PATH:}; _moved=; ` +
		"for _dir in " + shellwords.Quote(entries[:systemIndex]...) + "; do " + restoreLeadingEntry + "; done; " +
		"for _dir in " + shellwords.Quote(entries[systemIndex:]...) + "; do " + restoreTrailingEntry + "; done; " +
		`_path=${_path#:}; export PATH="${_path%:}"; `
	switch name := filepath.Base(shell); {
	case slices.Contains(posixShells, name):
		return script + "unset _path _head _dir _moved " + variable
	case name == "fish":
		quoted := strings.NewReplacer(`\`, `\\`, `'`, `\'`).Replace(script + `printf %s "$PATH"`)
		return "set -e " + variable + "; set -gx PATH (/bin/sh -c '" + quoted + "')"
	}
	return ""
}
