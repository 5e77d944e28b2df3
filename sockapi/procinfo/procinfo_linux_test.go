package procinfo

import (
	"os"
	"testing"

	"magmux/sockapi/expect"
)

func TestParseStatCountsFieldsFromEndOfName(t *testing.T) {
	const stat = "7 (a) S 1 (b) Z 42 7 7 0 -1 4194304 9 0 0 0 1 2 0 0 20 0 1 0 5150 0 0\n"
	expect.Equal(t, "status", ParseStat([]byte(stat)), Status{State: Zombie, ParentPID: 42, StartTicks: "5150"})
}

func TestReadStatusIsZeroOnlyForMissingProcess(t *testing.T) {
	expect.Equal(t, "own parent", ReadStatus(os.Getpid()).ParentPID, os.Getppid())
	expect.Equal(t, "missing process", ReadStatus(-1), Status{})
}
