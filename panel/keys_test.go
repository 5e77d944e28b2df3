package panel

import (
	"fmt"
	"strings"
	"testing"

	"magmux/sockapi"
)

func TestPagingShowsEveryWordInBothDirections(t *testing.T) {
	var words []string
	for i := range 3000 {
		words = append(words, fmt.Sprintf("w%d.", i))
	}
	s := newFixture()
	s.runTurn(0, "", strings.Join(words[:2000], " "), "", 1, strings.Join(words[2000:], "\n"))
	s.Resize(50, 30)
	for _, key := range []string{"pgup", "pgdown"} {
		var seen strings.Builder
		for last := ""; last != s.renderScreen(); s.HandleKey(key) {
			last = s.renderScreen()
			seen.WriteString(last)
		}
		for _, word := range words {
			if !strings.Contains(seen.String(), word) {
				t.Fatalf("%s never showed %s", key, word)
			}
		}
	}
}

func TestScrollPositionIsKeptUntilEndKey(t *testing.T) {
	s := newLongScene(50, 1)
	s.Resize(80, 24)
	s.pressKeys("g")
	s.runTurn(0, "", "the newest", "", 1, "")
	s.Resize(60, 20)
	s.expectShown(t, "question 00000")
	s.expectShown(t, "back · End to follow")
	s.pressKeys("G")
	s.expectShown(t, "the newest")
}

func TestScrollingToTheEndResumesFollowing(t *testing.T) {
	s := newLongScene(50, 1)
	s.Resize(80, 24)
	s.Scroll(3)
	s.pressKeys("down", "down", "down")
	s.runTurn(0, "", "the newest", "", 1, "")
	s.expectShown(t, "the newest")
}

func TestBracketsCycleThroughTheRoutesAndAll(t *testing.T) {
	s := newRoutedScene()
	s.Resize(80, 24)
	for i, expected := range []sockapi.PaneID{0, 1, 2, 3, sockapi.NoPane, 3, 3, 2, sockapi.NoPane} {
		key := []string{"]", "]", "]", "]", "]", "[", "7", "2", "0"}[i]
		s.HandleKey(key)
		if expected == sockapi.NoPane {
			s.expectShown(t, "one pane, in full")
		} else {
			s.expectShown(t, fmt.Sprintf("pane %d only", expected))
		}
	}
}

func TestQClosesOnlyAFinishedRun(t *testing.T) {
	if newOnePaneScene().HandleKey("q") || !newFinishedScene().HandleKey("q") {
		t.Fatal("q must close a finished run, and no other")
	}
}

func TestFailedRunIsLabelledFailed(t *testing.T) {
	s := newOnePaneScene()
	s.Resize(80, 24)
	s.FinishRun(s.now, "two tests still fail", true)
	s.expectShown(t, "FINISHED · FAILED")
}

func TestAnyKeyCancelsTheCountdown(t *testing.T) {
	s := newClosingScene()
	s.Resize(80, 24)
	s.expectShown(t, "closing in 18s")
	s.pressKeys("x")
	s.expectShown(t, "press q to close")
}
