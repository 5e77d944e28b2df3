package term

import (
	"fmt"
	"maps"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/xo/terminfo"

	"magmux/panes/grid"
	"magmux/sockapi/expect"
)

// A terminfoEntry has the value of each capability: "" for a flag, and digits for a number.
type terminfoEntry map[string]string

func loadTerminfoEntry(t *testing.T) terminfoEntry {
	data, err := os.ReadFile("testdata/xterm-256color.terminfo")
	expect.NoError(t, err)
	unescaper := strings.NewReplacer(`\E`, "\x1b", `\r`, "\r", `\n`, "\n", `\\`, `\`, `\007`, "\a",
		"^G", "\a", "^H", "\b", "^I", "\t", "^?", "\x7f")
	entry := terminfoEntry{}
	for _, match := range regexp.MustCompile(`(?m)^\t(\w+)[=#]?(.*),$`).FindAllStringSubmatch(string(data), -1) {
		entry[match[1]] = unescaper.Replace(match[2])
	}
	expect.Equal(t, "the number of capabilities", len(entry), strings.Count(string(data), "\n\t"))
	return entry
}

// expand replaces each "{name}" or "{name parameter...}" in script with the output of that capability.
func (e terminfoEntry) expand(script string) string {
	return regexp.MustCompile(`\{\w[^}]*\}`).ReplaceAllStringFunc(script, func(reference string) string {
		fields := strings.Fields(strings.Trim(reference, "{}"))
		var parameters []any
		for _, field := range fields[1:] {
			if number, err := strconv.Atoi(field); err == nil {
				parameters = append(parameters, number)
			} else {
				parameters = append(parameters, field)
			}
		}
		return terminfo.Printf([]byte(e[fields[0]]), parameters...)
	})
}

// A capabilityCase runs script on a terminal of 10 by 4, and compares what observe returns.
type capabilityCase struct {
	script   string
	observe  func(*Terminal) any
	expected any
}

// expectText compares the history and the screen, with "|" between rows.
func expectText(script, expected string) capabilityCase {
	return capabilityCase{script, func(term *Terminal) any {
		return strings.ReplaceAll(getAllText(term, TextOptions{}), "\n", "|")
	}, expected}
}

// expectStyle compares the style of a character printed after script.
func expectStyle(script string, expected grid.Style) capabilityCase {
	return capabilityCase{script + "x", func(term *Terminal) any {
		return getStyleAt(term, term.x-1, term.y)
	}, expected}
}

func expectAttrs(script string, expected grid.Attrs) capabilityCase {
	return expectStyle(script, grid.Style{Attrs: expected})
}

func expectReply(script, expected string) capabilityCase {
	return capabilityCase{script, func(term *Terminal) any { return string(term.TakeReplies()) }, expected}
}

func expectCursor(script string, expected Cursor) capabilityCase {
	return capabilityCase{script, func(term *Terminal) any { return term.Cursor() }, expected}
}

func expectEvent(script string, expected Event) capabilityCase {
	return capabilityCase{script, func(term *Terminal) any { return term.TakeEvents() }, []Event{expected}}
}

func expectTitle(script, expected string) capabilityCase {
	return capabilityCase{script, func(term *Terminal) any { return term.Title() }, expected}
}

func listOutputCases(entry terminfoEntry) map[string]capabilityCase {
	const fourRows, queryColor = "a\r\nb\r\nc\r\nd", "\x1b]4;1;?\a"
	const defaultColor = "\x1b]4;1;rgb:8080/0000/0000\a"
	tabWidth, _ := strconv.Atoi(entry["it"])
	colorCount, _ := strconv.ParseInt(entry["colors"], 0, 0)
	pairCount, _ := strconv.ParseInt(entry["pairs"], 0, 0)
	lastColor, lastBackground := int(colorCount-1), int(pairCount/colorCount-1)
	flashOn, flashOff, _ := strings.Cut(entry["flash"], "$<100/>")
	return map[string]capabilityCase{
		"OTbs": expectText("ab\bc", "ac"),
		"am":   expectText("0123456789x", "0123456789|x"),
		"xenl": expectText("0123456789\r\nx", "0123456789|x"),
		"bce": {"{setab 4}{clear}", func(term *Terminal) any { return getStyleAt(term, 9, 3) },
			grid.Style{Bg: grid.Indexed(4)}},
		"ccc": {"{initc 1 1000 0 200}", func(term *Terminal) any {
			style := grid.Style{Fg: grid.Indexed(1)}
			term.GetStyleMapper()(&style)
			return style.Fg
		}, grid.RGB(255, 0, 51)},
		"mc5i": expectText("a{mc5}b\r\n{clear}", "a"),
		"mir":  expectText("ab\r\ncd{smir}{home}x", "xab|cd"),
		"msgr": expectAttrs("{smso}{cup 2 2}", grid.Reverse),
		"npc":  expectText("a\x00b", "ab"),
		"AX":   expectStyle("{setaf 1}{setab 2}\x1b[39m", grid.Style{Bg: grid.Indexed(2)}),
		"XT":   expectTitle("\x1b]0;title\a", "title"),

		"it":     expectText("\tx", strings.Repeat(" ", tabWidth)+"x"),
		"colors": expectStyle(fmt.Sprintf("{setaf %d}", lastColor), grid.Style{Fg: grid.Indexed(255)}),
		"pairs": expectStyle(fmt.Sprintf("{setaf %d}{setab %d}", lastColor, lastBackground),
			grid.Style{Fg: grid.Indexed(255), Bg: grid.Indexed(255)}),
		// The entry's size is only a fallback: a program receives the pane's size.
		"cols":  expectReply("{cuf "+entry["cols"]+"}{u7}", "\x1b[1;10R"),
		"lines": expectReply("{cud "+entry["lines"]+"}{u7}", "\x1b[4;1R"),

		"cr":    expectText("ab{cr}x", "xb"),
		"nel":   expectText("ab{nel}x", "ab|x"),
		"home":  expectText("a\r\nb{home}x", "x|b"),
		"cup":   expectText("{cup 1 2}x", "|  x"),
		"hpa":   expectText("\n{hpa 3}x", "|   x"),
		"vpa":   expectText("a{vpa 2}x", "a|| x"),
		"cub":   expectText("abc{cub 2}x", "axc"),
		"cub1":  expectText("abc{cub1}x", "abx"),
		"cuf":   expectText("{cuf 2}x", "  x"),
		"cuf1":  expectText("{cuf1}x", " x"),
		"cud":   expectText("{cud 2}x", "||x"),
		"cud1":  expectText("a{cud1}x", "a| x"),
		"cuu":   expectText(fourRows+"{cuu 2}x", "a|bx|c|d"),
		"cuu1":  expectText(fourRows+"{cuu1}x", "a|b|cx|d"),
		"sc":    expectText("a{sc}\r\nb{rc}x", "ax|b"),
		"rc":    expectAttrs("{bold}{sc}{sgr0}{rc}", grid.Bold),
		"ht":    expectText("a{ht}x", "a       x"),
		"hts":   expectText("abc{hts}\r{ht}x", "abcx"),
		"cbt":   expectText("{hpa 9}{cbt}x", "        x"),
		"tbc":   expectText("{tbc}{ht}x", "         x"),
		"rmam":  expectText("{rmam}0123456789x", "012345678x"),
		"smam":  expectText("{rmam}{smam}0123456789x", "0123456789|x"),
		"clear": expectText(fourRows+"{clear}x", "x"),
		"ed":    expectText(fourRows+"{cup 1 1}{ed}", "a|b"),
		"el":    expectText("abc{hpa 1}{el}", "a"),
		"el1":   expectText("abc{hpa 1}{el1}", "  c"),
		"ech":   expectText("abcd{hpa 1}{ech 2}", "a  d"),
		"E3":    expectText(fourRows+"\r\ne{E3}", "b|c|d|e"),
		"dch":   expectText("abcd\r{dch 2}", "cd"),
		"dch1":  expectText("abcd\r{dch1}", "bcd"),
		"ich":   expectText("ab\r{ich 2}", "  ab"),
		"smir":  expectText("ab\r{smir}x", "xab"),
		"rmir":  expectText("ab\r{smir}{rmir}x", "xb"),
		"rep":   expectText("{rep 120 4}", "xxxx"),
		"dl":    expectText(fourRows+"{vpa 1}{dl 2}", "a|d"),
		"dl1":   expectText(fourRows+"{vpa 1}{dl1}", "a|c|d"),
		"il":    expectText(fourRows+"{vpa 1}{il 2}", "a|||b"),
		"il1":   expectText(fourRows+"{vpa 1}{il1}", "a||b|c"),
		"ind":   expectText("{smcup}"+fourRows+"{ind}", "b|c|d"),
		"indn":  expectText("{smcup}"+fourRows+"{indn 2}", "c|d"),
		"ri":    expectText(fourRows+"{home}{ri}", "|a|b|c"),
		"rin":   expectText(fourRows+"{rin 2}", "||a|b"),
		"csr":   expectText(fourRows+"{csr 1 2}{vpa 2}{ind}", "a|c||d"),
		"meml":  expectText(fourRows+"{vpa 1}{meml}{vpa 3}{ind}", "a|c|d"),
		"memu":  expectText("{smcup}"+fourRows+"{vpa 1}{meml}{memu}{vpa 3}{ind}", "b|c|d"),
		"smglr": expectText("{smglr 1 2}{hpa 1}abc", " ab| c"),
		"smglp": expectText("{smglp 8}{hpa 8}abc", "        ab|        c"),
		"smgrp": expectText("{smgrp 1}abc", "ab|c"),
		"mgc":   expectText("{smglr 0 1}{mgc}abc", "abc"),
		"smcup": expectText("a{smcup}{home}b", "b"),
		"rmcup": expectText("a{smcup}{cup 2 2}b{rmcup}x", "ax"),
		"mc0":   expectText("a{mc0}b", "ab"),
		"mc5":   expectText("a{mc5}\x1b[4mb\x1b\x1b[4ic", "ac"),
		"mc4":   expectText("a{mc5}b{mc4}c", "ac"),
		"smacs": expectText("{smacs}lqk", "┌─┐"),
		"rmacs": expectText("{smacs}q{rmacs}q", "─q"),
		// acsc maps each of these characters to itself.
		"acsc": expectText("{smacs}"+string(slices.Compact([]byte(entry["acsc"]))),
			"◆▒°±␋┘┐┌└┼|⎺⎻─⎼⎽├┤┴┬│|≤≥π≠£·"),

		"blink": expectAttrs("{blink}", grid.Blink),
		"bold":  expectAttrs("{bold}", grid.Bold),
		"dim":   expectAttrs("{dim}", grid.Dim),
		"invis": expectAttrs("{invis}", grid.Hidden),
		"rev":   expectAttrs("{rev}", grid.Reverse),
		"sitm":  expectAttrs("{smkx}{sitm}", grid.Italic),
		"ritm":  expectAttrs("{bold}{sitm}{ritm}", grid.Bold),
		"smso":  expectAttrs("{smso}", grid.Reverse),
		"rmso":  expectAttrs("{bold}{smso}{rmso}", grid.Bold),
		"smul":  expectAttrs("{smul}", grid.Underline),
		"rmul":  expectAttrs("{bold}{smul}{rmul}", grid.Bold),
		"smxx":  expectAttrs("{smxx}", grid.Strike),
		"rmxx":  expectAttrs("{bold}{smxx}{rmxx}", grid.Bold),
		"sgr": expectAttrs("{sitm}{sgr 1 1 1 1 1 1 1 0 0}",
			grid.Reverse|grid.Underline|grid.Blink|grid.Dim|grid.Bold|grid.Hidden),
		"sgr0":  expectStyle("{bold}{setaf 1}{sgr0}", grid.Style{}),
		"setaf": expectStyle("{setaf 9}", grid.Style{Fg: grid.Indexed(9)}),
		"setab": expectStyle("{setab 9}", grid.Style{Bg: grid.Indexed(9)}),
		"op":    expectAttrs("{bold}{setaf 1}{setab 2}{op}", grid.Bold),
		"initc": expectReply("{initc 1 1000 0 200}"+queryColor, "\x1b]4;1;rgb:ffff/0000/3333\a"),
		"oc":    expectReply("{initc 1 1000 0 200}{oc}"+queryColor, defaultColor),
		"flash": expectReply(flashOn+"\x1b[?5$p"+flashOff+"\x1b[?5$p", "\x1b[?5;1$y\x1b[?5;2$y"),

		"civis": expectCursor("{civis}", Cursor{}),
		"cvvis": expectCursor("{civis}{cvvis}", Cursor{Visible: true, Shape: 1}),
		"cnorm": expectCursor("{cvvis}{civis}{cnorm}", Cursor{Visible: true}),
		"Ss":    expectCursor("{Ss 5}{cnorm}", Cursor{Visible: true, Shape: 5}),
		"Se":    expectCursor("{cvvis}{Ss 5}{Se}", Cursor{Visible: true, Shape: 2}),
		"Cs":    expectCursor("{Cs orange}", Cursor{Visible: true, Color: grid.RGB(255, 165, 0)}),
		"Cr":    expectCursor("{Cs orange}{Cr}", Cursor{Visible: true}),

		"bel": expectEvent("{bel}", Event{Kind: BellEvent}),
		"Ms":  expectEvent("{Ms c aGk=}", Event{Kind: CopyEvent, Text: "hi"}),
		"u7":  expectReply("ab{u7}", "\x1b[1;3R"),
		"u6":  expectReply("{cup 1 2}{u7}", fmt.Sprintf(strings.ReplaceAll(entry["u6"], "%i", ""), 2, 3)),
		"u9":  expectReply("{u9}", "\x1b[?62;22;52c"),
		"u8": {"{u9}", func(term *Terminal) any {
			return regexp.MustCompile(`[;0-9]+`).ReplaceAllLiteralString(string(term.TakeReplies()), "%[;0123456789]")
		}, entry["u8"]},

		"is2": expectText("ab{smir}{rmam}{smacs}{is2}\rq", "qb"),
		"rs2": expectText("ab{csr 1 2}{smir}{rs2}{home}{ri}x", "x|ab"),
		"rs1": expectReply("ab{initc 1 0 0 0}{rs1}{u7}"+queryColor, "\x1b[1;1R"+defaultColor),
	}
}

func TestEveryCapabilityOfTheTerminfoEntry(t *testing.T) {
	entry := loadTerminfoEntry(t)
	cases := listOutputCases(entry)
	maps.Copy(cases, listInputCases(entry))
	expect.Equal(t, "tested capabilities", slices.Sorted(maps.Keys(cases)), slices.Sorted(maps.Keys(entry)))
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			output := entry.expand(c.script)
			checkWholeAndBytewise(10, 4, output, func(term *Terminal) {
				expect.Equal(t, fmt.Sprintf("after %q", output), c.observe(term), c.expected)
			})
		})
	}
}
