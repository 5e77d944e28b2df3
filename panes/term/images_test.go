package term

import (
	"encoding/base64"
	"fmt"
	"strings"
	"testing"

	"magmux/sockapi/expect"
)

func formatGraphics(keys, data string) string {
	return "\x1b_G" + keys + ";" + base64.StdEncoding.EncodeToString([]byte(data)) + "\x1b\\"
}

const pngHeader = pngSignature + "\x00\x00\x00\x0dIHDR\x00\x00\x02\x80\x00\x00\x01\xe0"

func TestAnImageBecomesAnEventAndALinkedLine(t *testing.T) {
	const path = "/my images/a-1.png"
	raw := Image{Path: path, Format: RGB, Width: 2, Height: 1, Data: [][]byte{[]byte("abcdef")}}
	png := Image{Path: path, Format: PNG, Width: 640, Height: 480, Data: [][]byte{[]byte(pngHeader + "rest")}}
	const rawKeys = "a=T,f=24,s=2,v=1"
	continuation := formatGraphics("m=1", "abcd") + formatGraphics("a=T,m=1", "ef") + "\x1b_Gm=0\x1b\\"
	for output, expected := range map[string]Image{
		formatGraphics(rawKeys, "abcdef"):                                                          raw,
		formatGraphics(rawKeys+",m=1", "") + continuation:                                          raw,
		formatGraphics("a=T,f=24,s=9,v=9,m=1", "cut") + formatGraphics(rawKeys, "abcdef"):          raw,
		formatGraphics(rawKeys+",m=1", "cut") + "\x1b[?2004h" + formatGraphics(rawKeys, "abcdef"):  raw,
		formatGraphics("f=24,s=2,v=1,i=7", "abcdef") + formatGraphics("a=p,i=7", ""):               raw,
		formatGraphics("a=T,f=100,m=1", pngHeader) + formatGraphics("a=T,f=100", "rest"):           png,
		formatGraphics("a=T,f=100,m=1", pngHeader) + formatGraphics("a=T,f=100", pngHeader+"rest"): png,
	} {
		checkWholeAndBytewise(60, 3, "\x1b[1m"+output+"$", func(term *Terminal) {
			label := fmt.Sprintf("[image %dx%d %s]", expected.Width, expected.Height, path)
			expect.Equal(t, "events", term.TakeEvents(), []Event{{Kind: ImageEvent, Image: &expected}})
			expect.Equal(t, "screen", getAllText(term, TextOptions{Styled: true}),
				"\x1b]8;;file:///my%20images/a-1.png\a"+label+"\x1b]8;;\a\n\x1b[1m$\x1b[0m")
		})
	}
}

func TestInPlaceImageDoesNotMoveTheCursor(t *testing.T) {
	for _, output := range []string{
		formatGraphics("a=T,s=1,v=1,C=1", "abcd"),
		"\x1b[?1049h" + formatGraphics("a=T,s=1,v=1", "abcd"),
	} {
		term := newTerminal(14, 2, "\x1b[2;3H"+output)
		expect.Equal(t, "rows", getRowTexts(term, 0, 2), []string{"", "  [image 1x1"})
		expect.Equal(t, "cursor", []int{term.x, term.y}, []int{2, 1})
	}
}

func TestGraphicsCommandReplies(t *testing.T) {
	const unsupportedMedium = "i=1;ENOTSUP:only the direct medium is accepted"
	for output, expected := range map[string]string{
		formatGraphics("a=q,i=31,s=1,v=1,t=d,f=24", "abc"):   "i=31;OK",
		formatGraphics("a=q,i=1,s=1,v=1,t=f", "/a/file"):     unsupportedMedium,
		formatGraphics("a=q,i=1,s=1,v=1,t=t", "/a/file"):     unsupportedMedium,
		formatGraphics("a=T,i=1,s=1,v=1,t=s,q=1", "/name"):   unsupportedMedium,
		formatGraphics("a=T,i=1,s=1,v=1,t=s,q=2", "/name"):   "",
		formatGraphics("a=q,i=1,s=1,v=1,q=1", "abcd"):        "",
		formatGraphics("a=T,s=1,v=1", "abc"):                 "",
		formatGraphics("i=1,s=1,v=1", "abc"):                 "i=1;ENODATA:too few pixels",
		formatGraphics("i=1", "abcd"):                        "i=1;EINVAL:no width or height",
		formatGraphics("i=1,f=8", "abcd"):                    "i=1;EINVAL:unknown format",
		formatGraphics("i=1,f=100", "#!/bin/sh"):             "i=1;EBADPNG:not a PNG",
		formatGraphics("i=1,s=4097,v=4096,o=z", ""):          "i=1;EFBIG:larger than 64 MiB",
		formatGraphics("i=1,s=99999999999,v=9999999999", ""): "i=1;EFBIG:more than 16384 pixels wide or high",
		"\x1b_Gi=1,s=1,v=1;!!!!\x1b\\":                       "i=1;EINVAL:not base64",
		formatGraphics("a=p,i=9", ""):                        "i=9;ENOENT:no such image",
		formatGraphics("a=d,i=9", ""):                        "",
	} {
		if expected != "" {
			expected = "\x1b_G" + expected + "\x1b\\"
		}
		term := newTerminal(10, 2, output)
		expect.Equal(t, fmt.Sprintf("the reply to %q", output), string(term.TakeReplies()), expected)
		expect.Equal(t, "events", term.TakeEvents(), nil)
	}
	term := newTerminal(10, 2, formatGraphics("I=5,s=1,v=1", "abcd"), formatGraphics("a=p,I=5", ""))
	expected := strings.Repeat("\x1b_Gi=1,I=5;OK\x1b\\", 2)
	expect.Equal(t, "the replies to an image number", string(term.TakeReplies()), expected)
}

func TestAnImageOverTheLimitIsDroppedWithItsReason(t *testing.T) {
	chunk := formatGraphics("m=1", strings.Repeat("x", 1<<20))
	term := newTerminal(60, 3, formatGraphics("a=T,f=100,m=1", pngHeader))
	for range MaxImageBytes >> 20 {
		term.Write([]byte(chunk))
	}
	expect.Equal(t, "buffered blocks", len(term.images.incoming.data), 0)
	term.Write([]byte(formatGraphics("m=0", "")))
	expect.Equal(t, "screen", getAllText(term, TextOptions{}), "[image not saved: larger than 64 MiB]")
	expect.Equal(t, "events", term.TakeEvents(), nil)
}

func TestImagesAreIgnoredWithoutAnImagePrefix(t *testing.T) {
	term := New(&sharedParser, Options{Cols: 10, Rows: 2})
	term.Write([]byte(formatGraphics("a=T,i=1,s=1,v=1", "abcd") + "\x1bP0;1q\"1;1;2;2#0;2;0;0;0#0~~-\x1b\\$"))
	expect.Equal(t, "screen", getAllText(term, TextOptions{}), "$")
	expect.Equal(t, "replies", string(term.TakeReplies()), "")
	expect.Equal(t, "events", term.TakeEvents(), nil)
}
