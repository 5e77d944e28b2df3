// Package e2e tests the built magmux binary from the outside, through its command line, socket and terminal.
//
// The harness is in the harness_*_test.go files, and has four main types:
//
//   - session is one run of the binary, with a temporary HOME and socket directory;
//   - client is a connection to its socket;
//   - terminal is the user's terminal: an emulator on the master side of a real PTY;
//   - fakePaneProgram lets the test read and write a pane's PTY in place of its program.
//
// Tests wait for conditions, never for a fixed time, and assert no upper bound on a duration. To show that
// something did not arrive, they send a marker after it.
package e2e
