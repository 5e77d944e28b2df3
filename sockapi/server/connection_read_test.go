package server

import (
	"bufio"
	"strings"
	"testing"

	"magmux/sockapi"
)

func TestReadLineReportsOverlongLineAndContinues(t *testing.T) {
	line := func(size int) string {
		const head, tail = `{"id":4,"type":"status","text":"`, `"}`
		return head + strings.Repeat("x", size-len(head)-len(tail)) + tail + "\n"
	}
	lines := bufio.NewReader(strings.NewReader(line(sockapi.MaxLineBytes) + line(sockapi.MaxLineBytes+1) + "next"))
	if actual, overlong, _ := readLine(lines); overlong || len(actual) != sockapi.MaxLineBytes+1 {
		t.Fatalf("a line at the limit: %d bytes, overlong %t", len(actual), overlong)
	}
	if head, overlong, _ := readLine(lines); !overlong || string(sockapi.NewOverlongRequest(head).ID) != "4" {
		t.Fatalf("a line over the limit: overlong %t, id %s", overlong, sockapi.NewOverlongRequest(head).ID)
	}
	if actual, _, _ := readLine(lines); string(actual) != "next" {
		t.Fatalf("the line after it is %.40q", actual)
	}
}
