//go:build linux

package main

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
)

var (
	magmuxBin = flag.String("magmux", "", "path of the magmux binary")
	peers     = flag.String("peers", "", "subjects to compare with magmux: bare (no multiplexer), tmux, zellij, "+
		"screen, attached (magmux attach); by default all, and in the wide set bare and tmux")
	set = flag.String("set", "",
		"the cases to run: standard, wide or all; by default standard, and all with -only")
	only        = flag.String("only", "", "run only the cases whose name matches this regexp")
	listOnly    = flag.Bool("list", false, "print the cases' names, and run none")
	repo        = flag.String("repo", ".", "magmux's checkout, which gives the wide set its real inputs")
	shrink      = flag.Int("shrink", 1, "divide sizes and times by this, for a quick trial run")
	rounds      = flag.Int("rounds", 3, "rounds per case; subjects alternate and the median is printed")
	seed        = flag.Uint64("seed", 1, "seed of the generated workloads")
	megabytes   = flag.Int("mb", 16, "size of each flood, in MB")
	customFile  = flag.String("file", "", "also flood with this file, repeated up to -mb")
	subscribers = flag.Int("subscribers", 0, "extra clients that stay on magmux's socket and read its events")
	checkFloods = flag.Bool("check", true, "after each flood, compare magmux's screen and history with tmux's")
)

var (
	executablePath string // this executable, which is also the program in the panes
	scratchDir     string // holds the inputs and each session's private HOME
)

func main() {
	log.SetFlags(0)
	if len(os.Args) > 2 && os.Args[1] == "pane" {
		runPane(os.Args[2], os.Args[3:])
		return
	}
	flag.Parse()
	if err := run(); err != nil {
		log.Fatalf("muxbench: %v", err)
	}
}

func run() (err error) {
	if *rounds < 1 || *megabytes < 1 || *shrink < 1 || *subscribers < 0 {
		return errors.New("-rounds, -mb and -shrink must be at least 1, and -subscribers at least 0")
	}
	subjects, err := selectSubjects()
	if err != nil {
		return err
	}
	executablePath, err = os.Executable()
	if err != nil {
		return err
	}
	scratchDir, err = os.MkdirTemp("", "mb")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, cleanUp()) }()
	interrupt := make(chan os.Signal, 1)
	signal.Notify(interrupt, syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP)

	list, err := selectCases(*set, *only)
	if err != nil {
		return err
	}
	if *listOnly {
		for _, c := range list {
			fmt.Println(c.name)
		}
		return nil
	}
	done := make(chan error, 1)
	go func() { done <- runCases(list, subjects) }()
	select {
	case err := <-done:
		return err
	case sig := <-interrupt:
		return errors.New(sig.String())
	}
}

// cleanUp kills the processes that an interrupted run leaves, because servers outlive their terminal.
func cleanUp() error {
	_ = os.RemoveAll(scratchDir) // stops further launches; a live session may still be writing there
	return errors.Join(killProcessesByHome(scratchDir), os.RemoveAll(scratchDir))
}

func selectCases(set, only string) ([]benchCase, error) {
	pattern, err := regexp.Compile(only)
	if err != nil {
		return nil, fmt.Errorf("-only: %w", err)
	}
	var list []benchCase
	switch {
	case set == "all" || set == "" && only != "":
		list = append(listStandardCases(), listWideCases()...)
	case set == "standard" || set == "":
		list = listStandardCases()
	case set == "wide":
		list = listWideCases()
	default:
		return nil, fmt.Errorf("-set: %q is not standard, wide or all", set)
	}
	list = slices.DeleteFunc(list, func(c benchCase) bool { return !pattern.MatchString(c.name) })
	if len(list) == 0 {
		return nil, fmt.Errorf("-only: no case matches %q", only)
	}
	return list, nil
}

func selectSubjects() (selected []subject, err error) {
	names := cmp.Or(*peers, "bare,tmux,zellij,screen,attached")
	for name := range strings.FieldsFuncSeq(names, func(r rune) bool { return r == ',' }) {
		i := slices.IndexFunc(allPeers, func(s subject) bool { return s.name == name })
		if i < 0 {
			return nil, fmt.Errorf("-peers: unknown peer %q", name)
		}
		if _, err := exec.LookPath(name); err != nil && allPeers[i].isCompetitor() {
			log.Printf("%s is not on PATH: skipped", name)
			continue
		}
		selected = append(selected, allPeers[i])
	}
	if *magmuxBin == "" {
		return slices.DeleteFunc(selected, func(s subject) bool { return s.isMagmux }), nil
	}
	*magmuxBin, err = filepath.Abs(*magmuxBin)
	return append(selected, magmux), err
}
