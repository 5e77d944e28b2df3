package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/spf13/pflag"

	"magmux/model"
	"magmux/model/effect"
	"magmux/model/eventloop"
	"magmux/model/session"
	"magmux/model/settings"
)

// settingFlags are the flags that override the configuration file.
type settingFlags struct{ layout string }

func (f *settingFlags) declare(set *pflag.FlagSet) {
	const usage = "start in the layout `NAME`, such as tall, grid or auto, instead of the split tree"
	set.Func("layout", usage, func(name string) error {
		f.layout = name
		return new(settings.Settings).SetLayout(name)
	})
}

// configure completes config from the flags, the environment and the configuration file. On entry, config.Scrollback is
// the default for this kind of session.
func (f *settingFlags) configure(config *session.Config) (reload func() effect.SettingsLoaded) {
	source := &settingSource{flags: *f, fileSettings: settings.Default()}
	source.path, source.isExplicit = getConfigPath()
	loaded, lines := source.load()
	for _, line := range lines {
		printWarning(line)
	}
	config.Settings = loaded.Settings
	config.Problems = loaded.Problems
	config.ImageDir = eventloop.GetImageDirectory()
	if rows := loaded.Settings.Scrollback; rows != nil {
		config.Scrollback = *rows
	}
	return func() effect.SettingsLoaded {
		loaded, _ := source.load()
		return loaded
	}
}

// getConfigPath returns "" if there is no home directory. isExplicit is true if MAGMUX_CONFIG gave the path.
func getConfigPath() (path string, isExplicit bool) {
	path = os.Getenv("MAGMUX_CONFIG")
	if path != "" {
		absolute, _ := filepath.Abs(path) // a restored session changes directory before any reload
		return cmp.Or(absolute, path), true
	}
	if base := os.Getenv("XDG_CONFIG_HOME"); filepath.IsAbs(base) {
		return filepath.Join(base, "magmux", "config.json"), false
	}
	if home, err := os.UserHomeDir(); err == nil { // not os.UserConfigDir, which is in ~/Library on macOS
		return filepath.Join(home, ".config", "magmux", "config.json"), false
	}
	return "", false
}

// A settingSource loads a session's settings, at startup and on each reload.
type settingSource struct {
	flags      settingFlags
	path       string
	isExplicit bool
	// fileSettings is the last version of the file that parsed, so that a syntax error does not reset the key bindings.
	fileSettings settings.Settings
}

// load returns the settings. fullProblems is loaded.Problems with the file's full path, which is too long for the
// status bar.
func (s *settingSource) load() (loaded effect.SettingsLoaded, fullProblems []string) {
	for _, problem := range s.readFile() {
		loaded.Problems = append(loaded.Problems, filepath.Base(s.path)+": "+problem)
		fullProblems = append(fullProblems, s.path+": "+problem)
	}
	loaded.Settings = s.fileSettings
	problems := s.applyOverrides(&loaded.Settings)
	loaded.Problems = slices.Concat(loaded.Problems, problems)
	return loaded, slices.Concat(fullProblems, problems)
}

func (s *settingSource) readFile() (problems []string) {
	file, err := readConfig(s.path)
	isMissing := errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
	switch {
	case isMissing && s.isExplicit:
		err = errors.New("MAGMUX_CONFIG names it, but there is no such file")
	case isMissing:
		if target, linkErr := os.Readlink(s.path); linkErr == nil {
			err = fmt.Errorf("it is a link to %s, which does not exist", target)
		} else {
			s.fileSettings = settings.Default()
			return nil
		}
	case err == nil:
		var parsed settings.Settings
		parsed, problems, err = settings.Parse(file, model.CheckBinding)
		if err == nil {
			s.fileSettings = parsed
			return problems
		}
	}
	return []string{"not used: " + err.Error()}
}

func readConfig(path string) ([]byte, error) {
	// Without O_NONBLOCK, opening a FIFO would block until it has a writer.
	file, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK|syscall.O_NOCTTY, 0)
	if err != nil {
		return nil, errors.Unwrap(err)
	}
	defer func() { _ = file.Close() }()
	switch info, err := file.Stat(); {
	case err != nil:
		return nil, err
	case info.IsDir():
		return nil, errors.New("it is a directory")
	case !info.Mode().IsRegular() && path != os.DevNull:
		return nil, errors.New("it is not a regular file")
	}
	return io.ReadAll(io.LimitReader(file, settings.MaxFileSize+1))
}

// applyOverrides applies the environment variables to result, and then the flags.
func (s *settingSource) applyOverrides(result *settings.Settings) (problems []string) {
	apply := func(source, text string, set func(string) error) {
		if strings.TrimSpace(text) == "" {
			return
		}
		if err := set(text); err != nil {
			problems = append(problems, fmt.Sprintf("ignoring %s=%q: %v", source, text, err))
		}
	}
	apply("MAGMUX_SCROLLBACK", os.Getenv("MAGMUX_SCROLLBACK"), result.SetScrollback)
	apply("MAGMUX_LAYOUT", os.Getenv("MAGMUX_LAYOUT"), result.SetLayout)
	apply("--layout", s.flags.layout, result.SetLayout)
	return problems
}
