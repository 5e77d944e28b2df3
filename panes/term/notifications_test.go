package term

import (
	"fmt"
	"strings"
	"testing"

	"magmux/sockapi/expect"
)

func formatKittyChunks(chunks ...string) (output string) {
	for _, chunk := range chunks {
		output += "\x1b]99;" + chunk + "\x1b\\"
	}
	return output
}

func TestEachKittyNotificationIsEmittedOnceAndWhole(t *testing.T) {
	for _, c := range []struct{ chunks, expected []string }{
		{[]string{";42 tests passed", "e=1;TGludCBmYWlsZWQ="}, []string{"9;42 tests passed", "9;Lint failed"}},
		{[]string{"i=1:d=0;Bu", "i=2;other", "i=1:d=0;ild", "i=1:p=body;a;b"}, []string{"9;other", "9;Build: a;b"}},
		{[]string{"d=0:e=1;TGludC", "e=1;BmYWlsZWQ"}, []string{"9;Lint failed"}},
		{[]string{"d=0:e=1;ww==", "e=1;qQ=="}, []string{"9;é"}},
		{[]string{"i=1:d=0;title", "i=1:p=icon:e=1;AAAA"}, []string{"9;title"}},
		{[]string{"e=1;YRtbMkoKYg=="}, []string{"9;a[2J b"}},
		{[]string{";4;1;50"}, []string{"777;notify;;4;1;50"}},
		{[]string{"i=1:d=0;unfinished", "i=1:p=close;", "p=alive;", ";"}, nil},
		{[]string{"d=0:e=1;!!!!", ";rest"}, nil},
	} {
		checkEvents(t, formatKittyChunks(c.chunks...)+"ok", c.expected)
	}
}

func TestUnfinishedKittyNotificationsAreBounded(t *testing.T) {
	term := newTerminal(10, 2)
	for id := range 1000 {
		term.Write([]byte(formatKittyChunks(fmt.Sprintf("i=%d:d=0;text", id))))
	}
	expect.Equal(t, "unfinished notifications", len(term.partialNotifications), maxPartialNotifications)
	chunk := "i=long:d=0;" + strings.Repeat("x", maxStatusBytes/2)
	term.Write([]byte(formatKittyChunks(chunk, chunk, chunk, "i=long;end")))
	expect.Equal(t, "events after one that is too long", term.TakeEvents(), nil)
}

func TestTheKittyNotificationQueryEchoesOnlyAValidID(t *testing.T) {
	term := newTerminal(10, 2, formatKittyChunks("i=a-1:p=?;", "i=rm -r x:p=?;"))
	expect.Equal(t, "replies", string(term.TakeReplies()), "\x1b]99;i=a-1:p=?;o=always:p=title,body\x1b\\")
}
