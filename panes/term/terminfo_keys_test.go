package term

import (
	"fmt"
	"strings"

	tea "charm.land/bubbletea/v2"

	"magmux/panes/input"
)

// expectKey compares the encoding of key after script.
func expectKey(script string, key tea.KeyPressMsg, expected string) capabilityCase {
	return capabilityCase{script, func(term *Terminal) any {
		return string(input.AppendKey(nil, key, term.InputModes()))
	}, expected}
}

func expectPaste(script, expected string) capabilityCase {
	return capabilityCase{script, func(term *Terminal) any {
		return string(input.AppendPaste(nil, "text", term.InputModes()))
	}, expected}
}

// expectMouse compares the encoding of event in column 4 of row 2.
func expectMouse(script string, event tea.MouseMsg, expected string) capabilityCase {
	return capabilityCase{script, func(term *Terminal) any {
		return string(input.AppendMouse(nil, event, 4, 2, term.InputModes()))
	}, expected}
}

// listTerminfoKeys returns the key for each capability that names one.
func listTerminfoKeys() map[string]tea.KeyPressMsg {
	keys := map[string]tea.KeyPressMsg{
		"kcbt": {Code: tea.KeyTab, Mod: tea.ModShift},
		"kind": {Code: tea.KeyDown, Mod: tea.ModShift},
		"kri":  {Code: tea.KeyUp, Mod: tea.ModShift},
	}
	for name, code := range map[string]rune{
		"kbs": tea.KeyBackspace, "kdch1": tea.KeyDelete, "kich1": tea.KeyInsert, "khome": tea.KeyHome,
		"kend": tea.KeyEnd, "knp": tea.KeyPgDown, "kpp": tea.KeyPgUp, "kbeg": tea.KeyBegin,
		"kcub1": tea.KeyLeft, "kcuf1": tea.KeyRight, "kcuu1": tea.KeyUp, "kcud1": tea.KeyDown,
		"ka1": tea.KeyKp7, "ka2": tea.KeyKp8, "ka3": tea.KeyKp9, "kb1": tea.KeyKp4, "kb2": tea.KeyKp5,
		"kb3": tea.KeyKp6, "kc1": tea.KeyKp1, "kc2": tea.KeyKp2, "kc3": tea.KeyKp3, "kpZRO": tea.KeyKp0,
		"kp5": tea.KeyKpBegin, "kent": tea.KeyKpEnter, "kpADD": tea.KeyKpPlus, "kpSUB": tea.KeyKpMinus,
		"kpMUL": tea.KeyKpMultiply, "kpDIV": tea.KeyKpDivide, "kpCMA": tea.KeyKpComma, "kpDOT": tea.KeyKpDecimal,
	} {
		keys[name] = tea.KeyPressMsg{Code: code}
	}
	for index := range rune(63) {
		keys[fmt.Sprint("kf", index+1)] = tea.KeyPressMsg{Code: tea.KeyF1 + index}
	}
	for name, code := range map[string]rune{
		"kDC": tea.KeyDelete, "kIC": tea.KeyInsert, "kHOM": tea.KeyHome, "kEND": tea.KeyEnd, "kNXT": tea.KeyPgDown,
		"kPRV": tea.KeyPgUp, "kLFT": tea.KeyLeft, "kRIT": tea.KeyRight, "kUP": tea.KeyUp, "kDN": tea.KeyDown,
	} {
		for suffix, modifiers := range map[string]tea.KeyMod{
			"": tea.ModShift, "3": tea.ModAlt, "4": tea.ModAlt | tea.ModShift,
			"5": tea.ModCtrl, "6": tea.ModCtrl | tea.ModShift, "7": tea.ModCtrl | tea.ModAlt,
		} {
			keys[name+suffix] = tea.KeyPressMsg{Code: code, Mod: modifiers}
		}
	}
	return keys
}

func listInputCases(entry terminfoEntry) map[string]capabilityCase {
	metaA, click := tea.KeyPressMsg{Code: 'a', Mod: tea.ModMeta}, tea.MouseClickMsg{Button: tea.MouseLeft}
	cases := map[string]capabilityCase{
		"smkx":  expectKey("{smkx}", tea.KeyPressMsg{Code: tea.KeyUp}, "\x1bOA"),
		"rmkx":  expectKey("{smkx}{rmkx}", tea.KeyPressMsg{Code: tea.KeyUp}, "\x1b[A"),
		"km":    expectKey("{smm}", metaA, "á"),
		"smm":   expectKey("{smm}", tea.KeyPressMsg{Code: 'a', Mod: tea.ModAlt}, "\x1ba"),
		"rmm":   expectKey("{smm}{rmm}", metaA, "\x1ba"),
		"BE":    expectPaste("{BE}", "\x1b[200~text\x1b[201~"),
		"BD":    expectPaste("{BE}{BD}", "text"),
		"PS":    expectPaste("{BE}", entry["PS"]+"text\x1b[201~"),
		"PE":    expectPaste("{BE}", "\x1b[200~text"+entry["PE"]),
		"XM":    expectMouse("{XM 1}{XM 0}", click, ""),
		"kmous": expectMouse("{XM 1}", click, entry["kmous"]+"0;5;3M"),
		// The entry has a semicolon before the final byte, which xterm does not send.
		"xm": expectMouse("{XM 1}", tea.MouseReleaseMsg{Button: tea.MouseRight},
			strings.Replace(entry.expand("{xm 4 2 2 0}"), ";m", "m", 1)),
	}
	for name, key := range listTerminfoKeys() {
		cases[name] = expectKey("{smkx}", key, entry[name])
	}
	return cases
}
