//go:build !linux

package main

import "log"

func main() {
	log.SetFlags(0)
	log.Fatal("muxbench: Linux only, because it measures through /proc")
}
