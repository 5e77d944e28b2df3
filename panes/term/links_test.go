package term

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"magmux/sockapi/expect"
)

// collectLinks returns each link in the rows from top down, mapped to all the text that it covers.
func collectLinks(term *Terminal, top int) map[string]string {
	links := map[string]string{}
	for y := top; y < term.rows; y++ {
		for _, c := range term.LinkedRow(y).UsedCells() {
			if link := term.table.Style(c.Pen()).Link; link != "" {
				links[link] += string(term.table.AppendText(nil, c))
			}
		}
	}
	return links
}

func TestAURLThatWrapsIsOneLink(t *testing.T) {
	const url = "https://example.com/a/long/path?q=1"
	for output, expected := range map[string]string{
		"see " + url + " now":                       url,
		"語語 (" + url + "), then":                    url,
		"[a](" + url + "_(b)).":                     url + "_(b)",
		"'" + url + "'.":                            url,
		"<" + url + ">":                             url,
		url + "。":                                   url,
		"\x1b[31mHTTP://exam\x1b[mple.com/path/a/b": "HTTP://example.com/path/a/b",
		"0123456789 abcdef ftp://a.b":               "ftp://a.b",
		"http://a.b/fits and wraps":                 "",
		"sftp://example.com/a/long/path":            "",
		"0123456789 abcdef http://":                 "",
		"https://example.com/\r\nnext":              "",
		url + strings.Repeat("x", maxLinkBytes):     "",
	} {
		term := newTerminal(20, 4, output)
		before, links := getAllText(term, TextOptions{Styled: true}), map[string]string{}
		if expected != "" {
			links[formatLink([]byte(expected))] = expected
		}
		expect.Equal(t, fmt.Sprintf("the links of %.60q", output), collectLinks(term, -term.Scrollback()), links)
		expect.Equal(t, "the captured text", getAllText(term, TextOptions{Styled: true}), before)
	}
}

func TestALinkIsASCIIAndHasAnID(t *testing.T) {
	expect.Equal(t, "links", collectLinks(newTerminal(12, 4, "http://a.b/語é"), 0),
		map[string]string{"id=magmux-f9c72b49;http://a.b/%E8%AA%9E%C3%A9": "http://a.b/語é"})
}

func TestExplicitLinkIsNotReplaced(t *testing.T) {
	term := newTerminal(10, 4, "\x1b]8;;http://own/\ahttp://example.com/shown\x1b]8;;\a")
	expect.Equal(t, "links", collectLinks(term, 0), map[string]string{";http://own/": "http://example.com/shown"})
}

func TestLinkCoversTheURLAfterScrollingAndResizing(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		url := "https://example.com/" + strings.Repeat("p", rapid.IntRange(11, 300).Draw(t, "length"))
		term := newTerminal(colsGenerator.Draw(t, "cols"), rowsGenerator.Draw(t, "rows"))
		term.Write([]byte("at " + url + " ." + strings.Repeat("\r\n", rapid.IntRange(0, 12).Draw(t, "lineFeeds"))))
		for range 2 {
			link := formatLink([]byte(url))
			expect.Equal(t, "all the rows", collectLinks(term, -term.Scrollback()), map[string]string{link: url})
			onScreen := strings.Trim(string(term.AppendText(nil, 0, term.rows, TextOptions{Join: true})), "\n. ")
			expected := onScreen[strings.LastIndex(onScreen, " ")+1:]
			expect.Equal(t, "the screen alone", strings.Trim(collectLinks(term, 0)[link], "."), expected)
			term.Resize(max(3, colsGenerator.Draw(t, "cols")), rowsGenerator.Draw(t, "rows"))
		}
	})
}

func TestARowChangesWhenItsLinkDoes(t *testing.T) {
	for _, edit := range []string{"\x1b[1;1Hx", "\x1b[3;9Hx", "\x1b[2;10H\x1b[K", "\x1b[1;1H\x1b[2K"} {
		term := newTerminal(10, 5, "http://example.com/abcdefghi")
		version := term.Version()
		term.Write([]byte(edit))
		changed := slices.DeleteFunc([]int{0, 1, 2, 3, 4}, func(y int) bool { return !term.ChangedSince(y, version) })
		expect.Equal(t, fmt.Sprintf("the rows changed by %q", edit), changed, []int{0, 1, 2})
	}
}
