//go:build !linux

package main

import "errors"

func listCommands() map[string]func(args []string) error {
	return map[string]func([]string) error{
		"install": install,
		"run": func([]string) error {
			return errors.New("run needs Linux, whose network namespaces keep an agent offline")
		},
	}
}
