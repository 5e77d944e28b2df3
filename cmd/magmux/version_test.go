package main

import (
	"runtime/debug"
	"testing"
)

func TestParseBuildInfo(t *testing.T) {
	revision := []debug.BuildSetting{{Key: "vcs.revision", Value: "4b06f2312345"}}
	for expected, info := range map[string]debug.BuildInfo{
		"1.2.0 4b06f23": {Main: debug.Module{Version: "v1.2.0"}, Settings: revision},
		"dev ":          {Main: debug.Module{Version: "(devel)"}},
	} {
		if version, commit := parseBuildInfo(&info); version+" "+commit != expected {
			t.Errorf("actual %q and %q, expected %q", version, commit, expected)
		}
	}
}
