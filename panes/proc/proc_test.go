package proc

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"magmux/panes/program"
)

var plainEnv = []string{"PATH=/usr/bin:/bin"}

// runProgram starts a program, calls interact with it, and returns what it printed before its exit was reported.
func runProgram(t *testing.T, spec program.Spec, interact func(*Process)) (output string, status int) {
	t.Helper()
	p, err := Start(spec)
	if err != nil {
		t.Fatal(err)
	}
	defer p.Kill()
	go p.Wait()
	var printed []byte
	exited := make(chan struct{})
	getBatchSize := func() int { return BatchSize }
	go p.ReadOutput(getBatchSize, func(data []byte) { printed = append(printed, data...) }, func(s int) {
		output, status = string(printed), s
		close(exited)
	})
	interact(p)
	<-exited
	p.HangUp()
	return output, status
}

func newScriptSpec(text string) program.Spec {
	return program.Spec{Argv: []string{"sh", "-c", text}, Env: plainEnv, Cols: 33, Rows: 7}
}

func TestAllOutputPrecedesExitStatus(t *testing.T) {
	for text, expected := range map[string]struct {
		ending string
		status int
	}{
		"stty size":                                          {"7 33\r\n", 0},
		"seq 20000; exit 42":                                 {"19999\r\n20000\r\n", 42},
		"echo bye; kill -TERM $$":                            {"bye\r\n", 143},
		"echo last; exec <&- >&- 2>&-; exit 9":               {"last\r\n", 9},
		"trap '' HUP; tail -f /dev/null & echo left; exit 3": {"left\r\n", 3},
	} {
		output, status := runProgram(t, newScriptSpec(text), func(*Process) {})
		if !strings.HasSuffix(output, expected.ending) || status != expected.status {
			t.Errorf("%s: status %d after %q", text, status, output[max(0, len(output)-40):])
		}
	}
}

func TestInputAndResizesReachTheProgram(t *testing.T) {
	output, _ := runProgram(t, newScriptSpec(`read line; echo "got $line"; stty size`), func(p *Process) {
		p.Resize(50, 9)
		longLine := []byte(strings.Repeat("x", program.MaxLineBytes+1))
		err := p.Write(program.Input{Data: longLine, Source: program.SourceDriver}, nil)
		if !errors.Is(err, program.ErrLongLine) {
			t.Errorf("a line that the terminal would cut: %v", err)
		}
		if !p.AcceptsImmediateEnter() {
			t.Error("a terminal in line mode should take Enter at once")
		}
		if err := p.Write(program.Input{Data: []byte("hello\r"), Source: program.SourceDriver}, nil); err != nil {
			t.Error(err)
		}
	})
	if expected := "hello\r\ngot hello\r\n9 50\r\n"; output != expected {
		t.Fatalf("actual %q, expected %q", output, expected)
	}
}

func TestInvalidProgramOrDirectoryReturnsErrUnrunnable(t *testing.T) {
	dir := t.TempDir()
	file := filepath.Join(dir, "notes")
	if err := os.WriteFile(file, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	for _, spec := range []program.Spec{
		{Argv: []string{"sh"}, Env: []string{"PATH=" + dir}},
		{Argv: []string{file}},
		{Argv: []string{"sh"}, Dir: file},
		{Argv: []string{"sh"}, Dir: filepath.Join(dir, "missing")},
		{Command: "true", Env: []string{"SHELL=" + filepath.Join(dir, "missing")}},
	} {
		if _, err := Start(spec); !errors.Is(err, program.ErrUnrunnable) {
			t.Errorf("%+v: %v", spec, err)
		}
	}
}

func TestMeasureLinesFollowsCanonicalModeEditing(t *testing.T) {
	for data, expected := range map[string][2]int{
		"ab": {12, 12}, "\x1b[D\t": {14, 14}, "a\x7f\x7f": {9, 11}, "a\nbc": {2, 11},
		"\r": {0, 0}, "\x03a": {1, 1}, "\x04": {0, 0}, "abc\x15d": {1, 13},
	} {
		if open, longest := measureLines(10, []byte(data)); [2]int{open, longest} != expected {
			t.Errorf("%q after 10 bytes: %d open and %d at most, expected %v", data, open, longest, expected)
		}
	}
}

func TestShellWithoutCommandOrScriptIsInteractive(t *testing.T) {
	for line, expected := range map[string]bool{
		"-bash":                    true,
		"bash -l -i":               true,
		"bash --rcfile x":          true,
		"bash -o vi +O extglob +x": true,
		"bash -i -s word":          true,
		"bash -c cmd":              false, "bash -lc cmd": false, "bash -i -c cmd": false, "bash script": false,
		"bash script -i": false, "bash -o pipefail script": false, "bash --rcfile x x": false,
	} {
		if actual := isInteractive("bash", strings.Fields(line)); actual != expected {
			t.Errorf("%s: actual %v", line, actual)
		}
	}
}
