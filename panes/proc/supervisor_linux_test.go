package proc

import (
	"strings"
	"testing"
	"time"

	"magmux/sockapi/expect"
)

// The supervisor is this test binary too, and runs from init, which follows the initialization of variables.
var _ = setFilterTimeout(100 * time.Millisecond)

func setFilterTimeout(timeout time.Duration) time.Duration {
	filterTimeout = timeout
	return timeout
}

func TestFilterPastItsTimeoutFailsTheCommand(t *testing.T) {
	for command, expected := range map[string]int{
		"echo text | sleep 600 & exit 0": 129,
		"echo text | sleep 600 & exit 5": 5,
	} {
		spec := newScriptSpec(command)
		spec.Supervised = true
		output, status := runProgram(t, spec, func(*Process) {})
		expect.Equal(t, "the status of "+command, status, expected)
		expect.Equal(t, "whether the output has the cause", strings.Contains(output, "hanging up on processes"), true)
	}
}
