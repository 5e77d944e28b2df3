//go:build linux

package main

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// checkFlood compares magmux's screen and history after a flood with expected.
func checkFlood(t *terminal, expected expectation) error {
	d, err := connectMagmux(t)
	if err != nil {
		return err
	}
	actual, err := d.capture(0, historyRows+1).decodeValue() // one extra row detects a history over its limit
	if err != nil {
		return err
	}
	if err := expected.compare(actual); err != nil || expected.repeatScreen == nil {
		return err
	}
	if _, err := t.timeKeyPress(keyRepeat, markRepeated); err != nil {
		return err
	}
	actual, err = d.capture(0, 0).decodeValue()
	if err != nil {
		return err
	}
	return compareRows("screen before the reset", actual.screen, expected.repeatScreen)
}

func (expected expectation) compare(actual paneText) error {
	screenErr := compareRows("screen", actual.screen, expected.screen)
	if expected.hasExtraHistory && len(actual.history) <= historyRows {
		return errors.Join(screenErr, checkSubsequence("history", actual.history, expected.history))
	}
	return errors.Join(screenErr, compareRows("history", actual.history, getLastRows(expected.history, historyRows)))
}

func compareRows(label string, actual, expected []string) error {
	for i := range min(len(actual), len(expected)) {
		if actual[i] != expected[i] {
			return fmt.Errorf("WRONG %s at row %d (%d rows, expected %d):\n\t  actual %q\n\texpected %q",
				label, i, len(actual), len(expected), actual[i], expected[i])
		}
	}
	if len(actual) != len(expected) {
		return fmt.Errorf("WRONG %s: %d rows, expected %d", label, len(actual), len(expected))
	}
	return nil
}

// checkSubsequence returns an error unless actual is a subsequence of all.
func checkSubsequence(label string, actual, all []string) error {
	for i, row := range actual {
		at := slices.Index(all, row)
		if at < 0 {
			return fmt.Errorf("WRONG %s at row %d: %q is out of order or was never printed", label, i, row)
		}
		all = all[at+1:]
	}
	return nil
}

func getLastRows(rows []string, n int) []string { return rows[max(0, len(rows)-n):] }

// trimRows drops each row's trailing blanks, in place.
func trimRows(rows []string) []string {
	for i, row := range rows {
		rows[i] = strings.TrimRight(row, " ")
	}
	return rows
}
