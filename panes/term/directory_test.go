package term

import (
	"testing"

	"magmux/sockapi/expect"
)

func TestDirectoryReportHasHostAndPath(t *testing.T) {
	for location, expected := range map[string][2]string{
		"file://far.example/tmp/two%20words": {"far.example", "/tmp/two words"},
		"file:///tmp/c#/why? 100%25;":        {"", "/tmp/c#/why? 100%;"},
		"file:///Über/\xfcber":               {"", "/Über/\xfcber"},
		"https://example.com/other":          {"", "/before"},
		"file://":                            {"", ""},
		"file:///bad%zz":                     {"", ""},
	} {
		host, path := newTerminal(10, 2, "\x1b]7;file:///before\a", "\x1b]7;"+location+"\a").Directory()
		expect.Equal(t, location, [2]string{host, path}, expected)
	}
}
