package input

import "testing"

func TestEachTrackingModeAddsEvents(t *testing.T) {
	const press, release, wheel = "\x1b[<0;2;3M", "\x1b[<0;2;3m", "\x1b[<64;2;3M"
	const drag, hover = "\x1b[<32;2;3M", "\x1b[<35;2;3M"
	const all = press + release + wheel + drag + hover
	for tracking, expected := range map[MouseTracking]string{
		MouseOff: "", MousePress: press, MouseClicks: press + release + wheel,
		MouseDrags: press + release + wheel + drag, MouseMotion: all,
	} {
		checkRelay(t, Modes{Mouse: tracking, MouseFormat: MouseSGR}, []relayCase{{"tracking", all, expected}})
	}
}

func TestMouseFormats(t *testing.T) {
	for format, cases := range map[MouseFormat][]relayCase{
		MouseLegacy: {
			{"one byte per number", "\x1b[<18;223;1M", "\x1b[M2\xff!"},
			{"no press out of range", "\x1b[<0;224;1M", ""},
			{"a release out of range is clamped", "\x1b[<2;300;1m", "\x1b[M#\xff!"},
		},
		MouseUTF8:  {{"one character per number", "\x1b[<0;300;1M", "\x1b[M Ō!"}},
		MouseURXVT: {{"decimal", "\x1b[<0;300;1M\x1b[<0;300;1m", "\x1b[32;300;1M\x1b[35;300;1M"}},
		MouseSGR:   {{"a release names a button", "\x1b[M#!!", "\x1b[<0;1;1m"}},
	} {
		checkRelay(t, Modes{Mouse: MouseClicks, MouseFormat: format}, cases)
	}
}
