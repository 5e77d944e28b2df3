package main

import (
	"cmp"
	"runtime/debug"
	"strings"
)

// version and commit are set by the linker for a release.
var version, commit string

// initVersion fills in from the build info what the linker has not set.
func initVersion() {
	if version == "" {
		info, _ := debug.ReadBuildInfo()
		builtVersion, builtCommit := parseBuildInfo(cmp.Or(info, &debug.BuildInfo{}))
		version, commit = builtVersion, cmp.Or(commit, builtCommit)
	}
}

func parseBuildInfo(info *debug.BuildInfo) (version, commit string) {
	const shortHashLength = 7
	version, hasVersion := strings.CutPrefix(info.Main.Version, "v")
	if !hasVersion {
		version = "dev"
	}
	for _, setting := range info.Settings {
		if setting.Key == "vcs.revision" {
			commit = setting.Value[:min(shortHashLength, len(setting.Value))]
		}
	}
	return version, commit
}
