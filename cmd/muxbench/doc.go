// Command muxbench compares terminal multiplexers as black boxes.
//
// It acts as the user's terminal (a PTY, 200x50 unless a case names a size) and as the program in the pane, so every
// subject gets the same bytes and is timed the same way. Linux only. Only ratios from one run on an idle machine are
// meaningful.
//
// To add a case, write a function that returns a benchCase and add it to listStandardCases or listWideCases. A feature
// with an entry in listKeySteps or listRequests is timed in every session shape.
package main
