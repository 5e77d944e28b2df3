package main

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"syscall"
	"time"

	"magmux/cmd/magmux/cli"
	"magmux/model"
	"magmux/model/effect"
	"magmux/model/eventloop"
	"magmux/model/session"
	"magmux/model/tty"
	"magmux/panes/grid"
	"magmux/panes/proc"
	"magmux/panes/program"
)

const (
	defaultCols          = 80
	defaultRows          = 24
	defaultScrollback    = 1000
	backgroundScrollback = 50_000
	defaultSelectionFg   = 0   // black
	defaultSelectionBg   = 220 // yellow
)

// runSession builds a session from the flags and the environment, runs it, and returns its exit status.
func runSession(f *sessionFlags) (int, error) {
	dir, _ := os.Getwd() // a session can run in a deleted directory
	config := session.Config{
		Commands: f.commands, Wait: f.wait || f.waitFor != nil, WaitFor: f.waitFor,
		HideStatus: f.noStatus, NoIdleDone: f.noIdleDone,
		ShowPanel: f.panel, Background: f.background, CloseAfter: f.closeAfter, Log: f.logDir != "",
		Scrollback:  defaultScrollback,
		SelectionFg: grid.Indexed(uint8(getEnvNumber("MAGMUX_SEL_FG", defaultSelectionFg, 255))),
		SelectionBg: grid.Indexed(uint8(getEnvNumber("MAGMUX_SEL_BG", defaultSelectionBg, 255))),
		Env:         program.BuildPaneEnv(os.Environ()), Dir: dir,
		UID: strconv.FormatUint(rand.Uint64(), 16), PID: os.Getpid(),
		Version: version, Commit: commit, Started: time.Now(),
	}
	if f.gridFile != nil {
		var err error
		config.Commands, err = readGridFile(*f.gridFile)
		if err != nil {
			return 0, fmt.Errorf("cannot read -g %q: %w", *f.gridFile, err)
		}
	}
	for _, label := range f.waitFor {
		hasLabel := func(c session.Command) bool { return c.Label == label }
		if label == "" || !slices.ContainsFunc(config.Commands, hasLabel) {
			return 0, cli.Usagef("--wait-for %q: no pane has that --label", label)
		}
	}
	if f.timeout != nil {
		config.Timeout = *f.timeout
	}
	var hasCustomDir bool
	config.Sock, hasCustomDir = getSocketPath(f)
	if hasCustomDir {
		config.Env = append(config.Env, "MAGMUX_SOCK_DIR="+filepath.Dir(config.Sock))
	}

	var terminal *tty.Terminal
	if !f.headless {
		proc.ResolveTerminalAlias(syscall.Stdin, syscall.Stdout)
		terminal = tty.NewTerminal(syscall.Stdin, syscall.Stdout, os.Environ())
	}
	var isThemeGuessed bool
	config.Theme, isThemeGuessed = resolveTheme(f.theme)
	config.Headless = terminal == nil
	if !config.Headless {
		config.Cols, config.Rows = terminal.Size()
		config.Probing = isThemeGuessed
	}
	config.Persistent, config.ThemeChoice = f.forAttach, f.theme
	if f.forAttach {
		config.Scrollback = backgroundScrollback
		config.Probing = isThemeGuessed
	}
	if config.Cols == 0 || config.Rows == 0 {
		config.Cols, config.Rows = getInheritedSize()
	}

	loadSettings := f.settings.configure(&config)
	if terminal != nil {
		terminal.Probe = config.Probing
	}
	configureSaving(f, &config)
	files, log := prepareStateFiles(&config)
	defer log.removeIfEmpty()
	m, err := model.New(config)
	if err != nil {
		return 0, err
	}
	return runWithFiles(f, log, eventloop.Options{
		Model:        m,
		Sock:         config.Sock,
		Terminal:     terminal,
		RuntimeFiles: files,
		LoadSettings: loadSettings,
		Trace:        newDebugTrace(),
	})
}

// runWithFiles runs a session with the output files of --log-dir, --results and --record. It validates them first, so
// that a bad path fails at startup and not after the run.
func runWithFiles(f *sessionFlags, log *sessionLog, options eventloop.Options) (status int, err error) {
	logs := &paneLogs{}
	if f.logDir != "" {
		logs, err = newPaneLogs(f.logDir)
		if err != nil {
			return 0, fmt.Errorf("cannot use --log-dir %q: %w", f.logDir, err)
		}
		options.WriteLog = logs.write
	}
	if f.results != "" {
		if err := checkResultsFile(f.results); err != nil {
			return 0, fmt.Errorf("cannot write --results %q: %w", f.results, err)
		}
	}
	if f.record != "" {
		if options.Terminal == nil {
			return 0, cli.Usagef("--record needs a terminal: to record a headless session, give it to magmux attach")
		}
		file, err := tty.CreateRecording(f.record, options.Terminal)
		if err != nil {
			return 0, err
		}
		defer file.Close()
		options.Terminal.Recorder = tty.NewRecorder(file.File, 0)
	}
	options.Finalize = func(finish *effect.Finish) {
		fail := func(format string, args ...any) {
			finish.AddFailure(fmt.Sprintf(format, args...))
			finish.Status = cmp.Or(finish.Status, cli.StatusFailed)
		}
		notices, err := logs.close()
		finish.Report = append(finish.Report, notices...)
		if err != nil {
			fail("%v", err)
		}
		if f.results != "" && finish.Results.Panes != nil {
			if err := writeResults(f.results, *finish, options.Model.Ledger()); err != nil {
				fail("cannot write --results %q: %v", f.results, err)
			}
		}
	}
	finish, err := eventloop.Run(options)
	for _, line := range finish.Report {
		printWarning(line)
	}
	log.copyReport(finish.Report, err)
	return finish.Status, err
}
