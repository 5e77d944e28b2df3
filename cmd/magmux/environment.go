package main

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"

	"magmux/panes/term"
	"magmux/panes/theme"
	"magmux/sockapi"
	"magmux/sockapi/endpoint"
)

// getEnvNumber reads an environment variable that holds a number from 0 to maxValue.
func getEnvNumber(name string, fallback, maxValue int) int {
	text := strings.TrimSpace(os.Getenv(name))
	if text == "" {
		return fallback
	}
	n, err := strconv.Atoi(text)
	if err != nil || n < 0 || n > maxValue {
		printWarning(fmt.Sprintf("ignoring %s=%q: it must be a number from 0 to %d", name, text, maxValue))
		return fallback
	}
	return n
}

func resolveTheme(flag theme.Choice) (t theme.Theme, isThemeGuessed bool) {
	magmuxChoice, err := theme.ParseChoice(os.Getenv("MAGMUX_THEME"))
	if err != nil {
		printWarning("ignoring MAGMUX_THEME: " + err.Error())
	}
	// not magmux's variable, so an invalid value gets no warning
	terminalChoice, _ := theme.ParseChoice(os.Getenv("TERM_THEME"))
	return theme.Resolve(os.Getenv("COLORFGBG"), flag, magmuxChoice, terminalChoice)
}

// getInheritedSize returns the size of a session without a terminal: COLUMNS and LINES, else the size of the enclosing
// magmux pane, else 80x24.
func getInheritedSize() (cols, rows int) {
	paneSize := &unix.Winsize{}
	if os.Getenv("MAGMUX_PANE") != "" {
		if tty, err := os.Open("/dev/tty"); err == nil {
			if size, err := unix.IoctlGetWinsize(int(tty.Fd()), unix.TIOCGWINSZ); err == nil {
				paneSize = size
			}
			_ = tty.Close()
		}
	}
	return cmp.Or(getEnvNumber("COLUMNS", 0, term.MaxCols), int(paneSize.Col), defaultCols),
		cmp.Or(getEnvNumber("LINES", 0, term.MaxRows), int(paneSize.Row), defaultRows)
}

// getSocketPath warns about and ignores an unusable id or directory. hasCustomDir is true if a directory was given.
func getSocketPath(f *sessionFlags) (path string, hasCustomDir bool) {
	path, hasCustomDir = getStandardSocketPath(f)
	// the caller that passed --id will dial this exact path
	if !f.background && !sockapi.IsAllDigits(sockapi.SessionName(path)) {
		return path, hasCustomDir
	}
	return endpoint.ResolveSocketPath(path), hasCustomDir
}

func getStandardSocketPath(f *sessionFlags) (path string, hasCustomDir bool) {
	name := strconv.Itoa(os.Getpid())
	if f.id != nil {
		if err := sockapi.CheckID(*f.id); err != nil {
			printWarning(fmt.Sprintf("ignoring --id %q: %v", *f.id, err))
		} else {
			name = *f.id
		}
	}
	source, requestedDir := "MAGMUX_SOCK_DIR", os.Getenv("MAGMUX_SOCK_DIR")
	if f.sockDir != nil {
		source = "--sock-dir"
		requestedDir = *f.sockDir
	}
	if requestedDir == "" {
		return sockapi.SocketPath(sockapi.DefaultDir, name), false
	}
	dir, err := filepath.Abs(requestedDir) // panes have other working directories
	if err == nil {
		err = endpoint.CheckDir(dir, name)
	}
	if err != nil {
		printWarning(fmt.Sprintf("ignoring %s %q: %v; using %s", source, requestedDir, err, sockapi.DefaultDir))
		dir = sockapi.DefaultDir
	}
	return sockapi.SocketPath(dir, name), true
}
