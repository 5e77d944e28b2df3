//go:build linux

package main

import (
	"errors"
	"fmt"
	"time"
)

// waitForMarks returns the time at which the last of glyphs was painted.
func (t *terminal) waitForMarks(glyphs ...rune) (time.Time, error) {
	missing := map[rune]bool{}
	for _, g := range glyphs {
		missing[g] = true
	}
	deadline := time.NewTimer(waitTimeout)
	defer deadline.Stop()
	for {
		select {
		case m := <-t.marks:
			delete(missing, m.glyph)
			if len(missing) == 0 {
				return m.at, nil
			}
		case <-t.hungUp:
			return time.Time{}, errors.New("the subject closed the PTY before painting the mark")
		case <-deadline.C:
			return time.Time{}, fmt.Errorf("nothing painted in %v", waitTimeout)
		}
	}
}

func (t *terminal) typeText(text string) error {
	_, err := t.master.WriteString(text)
	return err
}

// timeKeyPress types a key and returns how long the glyph took to be painted.
func (t *terminal) timeKeyPress(key byte, glyph rune) (time.Duration, error) {
	t.discardMarks()
	sent := time.Now()
	if err := t.typeText(string(rune(key))); err != nil {
		return 0, err
	}
	at, err := t.waitForMarks(glyph)
	return at.Sub(sent), err
}

func (t *terminal) discardMarks() {
	for len(t.marks) > 0 {
		<-t.marks
	}
}

func (t *terminal) getLastPaintTime() time.Time {
	return t.started.Add(time.Duration(t.lastRead.Load()))
}

// waitUntilIdle returns once nothing has been painted for quiet, or after limit.
func (t *terminal) waitUntilIdle(quiet, limit time.Duration) {
	for end := time.Now().Add(limit); time.Now().Before(end); {
		left := quiet - time.Since(t.getLastPaintTime())
		if left <= 0 {
			return
		}
		time.Sleep(left)
	}
}

// frameGap is longer than any multiplexer's pause within one repaint.
const frameGap = 20 * time.Millisecond

// timeRepaint calls act, and returns the time until the last byte of the repaint, which must contain glyphs.
func (t *terminal) timeRepaint(act func() error, glyphs ...rune) (time.Duration, error) {
	t.discardMarks()
	start := time.Now()
	if err := act(); err != nil {
		return 0, err
	}
	if len(glyphs) > 0 {
		if _, err := t.waitForMarks(glyphs...); err != nil {
			return 0, err
		}
	}
	for ; t.getLastPaintTime().Before(start); time.Sleep(frameGap / 4) {
		if time.Since(start) > waitTimeout {
			return 0, fmt.Errorf("nothing painted in %v", waitTimeout)
		}
	}
	t.waitUntilIdle(frameGap, waitTimeout)
	return t.getLastPaintTime().Sub(start), nil
}
