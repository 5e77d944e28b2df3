package server

import (
	"errors"
	"fmt"
	"net"
	"os"
	"syscall"

	"magmux/sockapi"
	"magmux/sockapi/endpoint"
)

// bindAndRegister binds path and registers it, unless this user has a running session of that name.
func bindAndRegister(path string) (*net.UnixListener, *endpoint.Registration, error) {
	standard, perUser := sockapi.GetCandidatePaths(path)
	if !sockapi.IsAllDigits(sockapi.SessionName(path)) { // no other process can have this pid as its name
		unlock, err := lockPath(perUser)
		if err != nil {
			return nil, nil, err
		}
		defer unlock()
		for _, candidate := range []string{standard, perUser} {
			if endpoint.IsOwnSocket(candidate) && endpoint.IsBound(candidate) || endpoint.IsRegistered(candidate) {
				return nil, nil, newRunningError(candidate)
			}
		}
	}
	listener, err := bindSocket(path)
	if err != nil {
		return nil, nil, err
	}
	return listener, endpoint.Register(path), nil
}

func newRunningError(path string) error { return fmt.Errorf("another session is running on %s", path) }

// bindSocket listens at path, replacing a stale socket if one is there.
func bindSocket(path string) (*net.UnixListener, error) {
	listener, err := listenPrivately(path)
	if !errors.Is(err, syscall.EADDRINUSE) {
		return listener, err
	}
	if !endpoint.IsOwnSocket(path) {
		return nil, fmt.Errorf("cannot listen on %s: it exists and is not a socket of yours", path)
	}
	if endpoint.IsBound(path) {
		return nil, newRunningError(path)
	}
	if err := os.Remove(path); err != nil {
		return nil, err
	}
	return listenPrivately(path)
}
