package proc

import (
	"os"
	"strings"
	"testing"

	"magmux/panes/program"
	"magmux/sockapi/expect"
)

func TestOnlyALocalDirectoryReportIsUsed(t *testing.T) {
	hostname, err := os.Hostname()
	expect.NoError(t, err)
	// No process has this id, so its directory is unknown, as that of another user's process is.
	const hiddenPID = -1
	for host, expected := range map[string]string{
		"": "/srv", "localhost": "/srv", strings.ToUpper(hostname): "/srv", hostname + ".example": "/srv",
		hostname + "2": "", "remote." + hostname: "",
	} {
		report := program.DirectoryReport{Host: host, Path: "/srv"}
		expect.Equal(t, "host "+host, findLogicalDirectory(hiddenPID, report), expected)
	}
}
