package model

import (
	"encoding/json/v2"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"magmux/model/effect"
	"magmux/model/session"
	"magmux/model/settings"
	"magmux/panes/program"
	"magmux/sockapi"
	"magmux/sockapi/expect"
)

// secret appears in the command, directory, title, output and agent response of pane 0.
const secret = "s3cret"

func printSecrets(d *driver) {
	d.foreground = program.Foreground{PID: 9, Name: secret, Dir: "/" + secret}
	const outputFormat = "\x1b]2;%[1]s\a\x1b]7;file:///%[1]s\a\x1b]9;%[1]s\a%[1]s\r\n\x1b]7501;state=working\a"
	d.printOutput(0, fmt.Sprintf(outputFormat, secret))
	d.advanceClock(time.Second)
	d.foreground = program.Foreground{}
	const hookFormat = `{"type":"agent","pane":0,"event":"Stop","response":%q,"tool":%[1]q}`
	hook := sockapi.DecodeRequest(fmt.Appendf(nil, hookFormat, secret))
	hook.PID = d.getPID(0)
	d.update(hook)
	d.printOutput(0, "\x1b]7501;state=done\a\a"+secret)
	d.advanceClock(time.Second)
}

// startPrivateSession returns a session in which a client has used pane 0, and the user has then made it private.
func startPrivateSession(t *testing.T, configure ...func(*session.Config)) *driver {
	config := newConfig(160, 40, "run "+secret, "b")
	config.Log, config.Headless = true, true
	config.Settings.Hooks = map[settings.Hook]string{
		settings.OnExit:    "h",
		settings.OnBlocked: "h",
		settings.OnTurn:    "h",
		settings.OnBell:    "h",
	}
	for _, change := range configure {
		change(&config)
	}
	d := newDriver(t, config)
	d.advanceClock(time.Minute) // poll pane 1 first, because d.foreground applies to every pane
	d.sendRequest(`{"type":"subscribe","pane":0}`)
	d.sendRequest(`{"type":"set","pane":0,"key":"k","value":"` + secret + `"}`)
	d.sendRequest(`{"type":"send","pane":0,"text":"echo ` + secret + `"}`)
	printSecrets(d)
	d.pressKeys("ctrl+g p")
	d.sendRequest(`{"type":"capture","pane":2}`)
	waiting := d.sendRequest(`{"type":"wait","pane":0,"until":"exit"}`)
	d.pressKeys("ctrl+g P")
	expect.Equal(t, "an earlier wait", d.getReply(waiting), "private")
	d.effects = nil
	printSecrets(d)
	return d
}

// findLeaks returns the effects that would pass the secret to a client, a log or a hook.
func findLeaks(d *driver) (leaks []string) {
	for _, e := range d.effects {
		switch e.(type) {
		case effect.Notify, effect.Spawn, effect.FollowTranscript, effect.VerifyCaller, effect.Inspect:
			continue // for the user's terminal, or internal
		}
		encoded, _ := json.Marshal(e, sockapi.EncodeOptions)
		if text := fmt.Sprintf("%s %s", e, encoded); strings.Contains(text, secret) {
			leaks = append(leaks, text)
		}
	}
	return leaks
}

// buildVerbRequests returns a request for each field of a verb that can name a pane, and one that names none.
func buildVerbRequests(verb *sockapi.VerbInfo) (paneRequests []string, defaultRequest string) {
	const commonFields = `"text":"x","until":"exit","cmd":"x","key":"k","event":"start",` +
		`"color":"red","history":99,"to":"other"`
	for _, field := range reflect.VisibleFields(verb.Args) {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		switch field.Type {
		case reflect.TypeFor[sockapi.PaneRef]():
			paneRequests = append(paneRequests, fmt.Sprintf(`{"type":%q,%q:0,%s}`, verb.Name, name, commonFields))
		case reflect.TypeFor[[]sockapi.PaneRef]():
			paneRequests = append(paneRequests, fmt.Sprintf(`{"type":%q,%q:[1,0],%s}`, verb.Name, name, commonFields))
		}
	}
	return paneRequests, fmt.Sprintf(`{"type":%q,%s}`, verb.Name, commonFields)
}

func TestNoVerbReadsOrControlsPrivatePane(t *testing.T) {
	// These fail with other codes: agent needs a caller inside the pane, and attach needs a terminal.
	others := []*sockapi.VerbInfo{sockapi.Agent.VerbInfo, sockapi.Attach.VerbInfo}
	for _, verb := range sockapi.Verbs {
		paneRequests, defaultRequest := buildVerbRequests(verb)
		for i, line := range append(paneRequests, defaultRequest, defaultRequest) {
			d := startPrivateSession(t)
			if i > len(paneRequests) { // then the private pane is the only one, and the default
				d.sendRequest(`{"type":"close_pane","pane":1}`)
			}
			reply := d.callVerb(line)
			d.advanceClock(time.Minute)
			hasOtherError := slices.Contains(others, verb) && !strings.HasPrefix(reply, "{")
			if line != defaultRequest && reply != "private" && !hasOtherError {
				t.Errorf("%s: the reply is %s, expected private", line, reply)
			}
			p := d.getPane(0)
			expect.Equal(t, "leaks after "+line, findLeaks(d), nil)
			expect.Equal(t, "typed by "+line, d.getInput(0), "")
			isUnchanged := p.IsPrivate() && p.Running() && p.Overlay.Text == "" && p.Tint == 0
			expect.Equal(t, "the pane is unchanged after "+line, isUnchanged, true)
			expect.Equal(t, "the focus after "+line, d.getFocusedPaneID(), 0)
		}
	}
}

func TestPrivatePaneLeaksNothingUntilSessionEnds(t *testing.T) {
	for _, end := range []func(*driver){
		func(d *driver) { d.exitProcess(0, 1) },
		func(d *driver) { d.printOutput(0, "\x1b]7501;state=blocked\a"+secret) },
		func(d *driver) { d.pressKeys("ctrl+g x y") },
		func(d *driver) {
			d.foreground.Dir = "/" + secret
			d.pressKeys("ctrl+g c")
		},
		func(d *driver) {
			d.exitProcess(0, 1)
			d.pressKeys("ctrl+g r")
		},
	} {
		d := startPrivateSession(t, func(config *session.Config) { config.Timeout = time.Hour })
		end(d)
		d.foreground = program.Foreground{}
		d.update(sockapi.Connected{Client: 2})
		d.sendRequest(`{"type":"capture","pane":2,"history":1000}`)
		d.sendRequest(`{"type":"wait","pane":1,"until":"exit","timeout_ms":1}`)
		d.advanceClock(time.Minute)
		d.advanceClock(time.Hour)
		expect.Equal(t, "exit status", d.finish.Status, 124)
		expect.Equal(t, "leaks", findLeaks(d), nil)
	}
}

func TestLeakCheckDetectsPublicPane(t *testing.T) {
	d := startPrivateSession(t)
	d.pressKeys("ctrl+g P")
	expect.Equal(t, "readable again", strings.Contains(d.callVerb(`{"type":"capture","pane":0}`), secret), true)
	expect.Equal(t, "found by the search for leaks", len(findLeaks(d)) > 0, true)
}

func TestClientCannotMoveFocusFromPrivatePane(t *testing.T) {
	d := startPrivateSession(t)
	for _, line := range []string{`{"type":"focus","pane":1}`, `{"type":"zoom","pane":1}`, `{"type":"drawer"}`} {
		expect.Equal(t, line, d.callVerb(line), "private")
	}
	d.sendRequest(`{"type":"open_pane","cmd":"x","focus":true}`)
	d.sendRequest(`{"type":"pilot","event":"finish"}`)
	expect.Equal(t, "focus", d.getFocusedPaneID(), 0)
}

func TestMirrorCannotBeMadePrivate(t *testing.T) {
	p := newSessionPair(t)
	p.openMirror()
	p.other.pressKeys("ctrl+g P")
	expect.Equal(t, "private", p.other.getPaneState(mirrorID).Private, false)
	p.other.expectOnScreen("pane 2 is a mirror: send the request")
}
