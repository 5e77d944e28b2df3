package model

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/charmbracelet/x/exp/golden"

	"magmux/model/effect"
	"magmux/panes/agent"
	"magmux/panes/program"
	"magmux/sockapi"
	"magmux/sockapi/expect"
)

// TestWireBytes compares every line that a session sends to its clients with testdata/TestWireBytes, in which a
// request starts with "> " and a step of the clock with "+ ". Clients depend on these bytes and on their order:
// run the test with -update only for a deliberate change of the protocol or of an error message.
func TestWireBytes(t *testing.T) {
	scripts := map[string]func(*wireRecorder){
		"agent":        runAgentScript,
		"errors":       runErrorScript,
		"layout":       runLayoutScript,
		"lifecycle":    runLifecycleScript,
		"output":       runOutputScript,
		"private":      runPrivateScript,
		"send_and_run": runSendScript,
		"sharing":      runSharingScript,
		"terminal":     runTerminalScript,
	}
	coverage := map[verbOutcome]bool{}
	runCount := 0
	for _, name := range slices.Sorted(maps.Keys(scripts)) {
		t.Run(name, func(t *testing.T) {
			runCount++
			r := &wireRecorder{t: t, coverage: coverage}
			scripts[name](r)
			r.recordEffects()
			expectGolden(t, r.transcript.Bytes())
		})
	}
	if runCount < len(scripts) { // -run selected only some scripts
		return
	}
	internalVerbs := []*sockapi.VerbInfo{sockapi.Attach.VerbInfo, sockapi.Lend.VerbInfo, sockapi.Yield.VerbInfo}
	for _, verb := range slices.Concat(sockapi.Verbs, internalVerbs) {
		if !coverage[verbOutcome{verb.Name, true}] {
			t.Errorf("no script gets a successful reply to %s", verb.Name)
		}
		if verb.Args.NumField() > 0 && !coverage[verbOutcome{verb.Name, false}] {
			t.Errorf("no script gets an error in reply to %s", verb.Name)
		}
	}
}

type verbOutcome struct {
	verb      string
	isSuccess bool
}

// A wireRecorder transcribes the socket traffic of one session at a time.
type wireRecorder struct {
	*driver
	t          *testing.T
	transcript bytes.Buffer
	// recordedCount is the number of the driver's effects that have been transcribed.
	recordedCount int
	// verbsByID has the verb of each request.
	verbsByID map[string]string
	coverage  map[verbOutcome]bool
}

// startSession transcribes d from now on, starting with a client's connection.
func (r *wireRecorder) startSession(title string, d *driver) {
	if r.driver != nil {
		r.recordEffects()
	}
	r.driver, r.recordedCount, r.verbsByID = d, len(d.effects), map[string]string{}
	fmt.Fprintf(&r.transcript, "# %s\n", title)
	r.update(sockapi.Connected{})
}

// send sends one request for each line of script. A line is a verb, then its fields in JSON without the braces.
func (r *wireRecorder) send(script string) { r.sendFrom(0, script) }

// sendFrom is send for a client whose process id is pid.
func (r *wireRecorder) sendFrom(pid int, script string) {
	for line := range strings.Lines(strings.TrimSpace(script)) {
		verb, fields, hasFields := strings.Cut(strings.TrimSpace(line), " ")
		if hasFields {
			fields = "," + fields
		}
		id := fmt.Sprint(r.requestCount + 1)
		request := fmt.Sprintf(`{"type":%q,"id":%s%s}`, verb, id, fields)
		r.recordEffects()
		r.verbsByID[id] = verb
		fmt.Fprintf(&r.transcript, "> %s\n", request)
		r.sendRequestFrom(pid, request)
	}
	r.recordEffects()
}

func (r *wireRecorder) wait(duration time.Duration) {
	r.recordEffects()
	fmt.Fprintf(&r.transcript, "+ %v\n", duration)
	r.advanceClock(duration)
}

// recordEffects transcribes the new effects that reach a socket, encoded as the server encodes them.
func (r *wireRecorder) recordEffects() {
	for ; r.recordedCount < len(r.effects); r.recordedCount++ {
		switch e := r.effects[r.recordedCount].(type) {
		case effect.Reply:
			r.recordReply(e.Call, e.Result, e.Err)
		case effect.OpenMirrorLink:
			r.recordReply(e.Call, e.Transfer, nil)
		case effect.OfferTransfer:
			r.recordReply(e.Call, e.Transfer, nil)
		case effect.SendSnapshot:
			r.transcript.Write(sockapi.EncodeEvent(e.Snapshot))
		case effect.Broadcast:
			r.transcript.Write(sockapi.EncodeEvent(e.Event))
		case effect.ForwardOutput:
			r.transcript.Write(sockapi.EncodeEvent(e.Output))
		case effect.Finish:
			r.transcript.Write(sockapi.EncodeEvent(e.Results))
			fmt.Fprintf(&r.transcript, "# exit status %d, stderr %q\n", e.Status, e.Report)
		case effect.DetachTerminal:
			line, err := sockapi.MarshalLine(e.Message)
			expect.NoError(r.t, err)
			fmt.Fprintf(&r.transcript, "# to the attach client: %s", line)
		}
	}
}

func (r *wireRecorder) recordReply(call sockapi.Call, result any, err error) {
	r.coverage[verbOutcome{r.verbsByID[string(call.ID)], err == nil}] = true
	r.transcript.Write(sockapi.EncodeReply(call.ID, result, err, 0))
}

func runLifecycleScript(r *wireRecorder) {
	config := newHeadlessConfig(100, 30, "make test", "serve")
	config.Commands[0].Label = "tests"
	config.Wait, config.PID, config.Version, config.Commit = true, 4242, "1.2.3", "abcdef0"
	r.startSession("a headless session with -w", newDriver(r.t, config))
	r.foreground = program.Foreground{PID: 7, Name: "go", Dir: "/project/api"}
	r.printOutput(0, "\x1b]2;<tests> & 語\a\x1b]777;notify;Build;started\a\x1b]9;4;1;40\aFAIL\r\n\a")
	r.wait(1500 * time.Millisecond)
	r.foreground = program.Foreground{}
	r.send(`
		capabilities
		list
		open_pane "argv":["make","a b"],"dir":"api","label":"build","env":["A=1"],"focus":true,"tag":"open"
		open_pane "cmd":"cat","target":"serve"
		open_pane "cmd":{"base64":"Y2F0IPw="},"target":1,"split":"vertical","ratio":0.4
		focus "pane":"tests"
		rename "pane":1,"label":"server"
		respawn "pane":0
		close_pane "pane":"build","tag":"close"
		close_pane "pane":4,"force":true`)
	r.exitProcess(0, 3)
	r.send(`respawn "pane":"tests"`)
	r.holdResults = true
	r.send(`open_pane "cmd":"missing"`)
	r.failNextResult(program.ErrUnrunnable)
	r.send(`open_pane "cmd":"cat"`)
	r.failNextResult(errors.New("no more PTYs"))
	r.holdResults = false
	r.exitProcess(0, 4)
	r.send(`
		status "text":"deploying"
		tint "pane":1,"color":"green"
		overlay "pane":1,"text":"done","style":"success"
		set "key":"branch","value":"main"
		set "key":"author","value":"ann"
		set "pane":1,"key":"owner","value":"ci"
		get
		get "pane":1,"key":"owner"
		set "pane":1,"key":"owner"
		get "pane":1
		ledger
		wait "pane":1,"until":"exit"
		shutdown`)
}

func runLayoutScript(r *wireRecorder) {
	r.startSession("three shells", newDriver(r.t, newHeadlessConfig(120, 40)))
	r.send(`
		layout
		layout "name":"tall","ratio":0.6,"masters":2
		layout "name":"next"
		promote "pane":2
		zoom "pane":1
		list
		zoom "on":false
		drawer
		drawer "action":"hide"
		drawer "action":"reset"
		drawer "action":"show","claude":true
		list`)
	r.sendFrom(r.getPID(6), `
		send "pane":6,"keys":["a"]
		drawer "claude":true`)
	r.send(`
		resize "cols":50,"rows":12
		layout "name":"columns"
		layout "name":"monocle"
		list`)
	for paneID := range 3 {
		r.exitProcess(paneID, 0)
	}
}

func runErrorScript(r *wireRecorder) {
	config := newConfig(60, 8, "a", "b", "c", "d")
	config.Commands[0].Label, config.Commands[1].Label = "twin", "twin"
	r.startSession("a foreground session", newDriver(r.t, config))
	r.exitProcess(2, 0)
	r.send(`close_pane "pane":3`)
	for _, verb := range sockapi.Verbs {
		if _, hasPane := verb.Args.FieldByName("Pane"); !hasPane {
			continue
		}
		// The targets: none, an ambiguous label, an exited pane, a closed pane, the panel and an unknown id.
		for _, pane := range []string{"null", `"twin"`, "2", "3", "4", "9"} {
			const fields = `"text":"x","until":"quiet","key":"k","event":"start","color":"red","timeout_ms":1`
			if pane == "2" && (verb == sockapi.Respawn.VerbInfo || verb == sockapi.ClosePane.VerbInfo) {
				continue // the pane must stay exited for the other verbs
			}
			r.send(fmt.Sprintf(`%s "pane":%s,%s`, verb.Name, pane, fields))
		}
	}
	r.wait(time.Second)
	r.send(`
		nonsense
		capture "pane":"nobody"
		capture "pane":[]
		capture "pane":0,"offset":-1
		capture "pane":0,"history":-1
		capture "pane":0,"lines":"many"
		send "pane":0
		send "pane":0,"keys":["pagedwn"]
		ask "pane":0
		ask "pane":0,"text":"x","timeout_ms":-1
		run "pane":0
		run "pane":0,"text":"x","quiet_ms":-1
		read "pane":0,"since":99
		read "pane":0,"since":-1
		wait "pane":0,"until":"later"
		wait "pane":0,"until":"text"
		wait "pane":0,"until":"text","pattern":"("
		wait "pane":0,"until":"exit","timeout_ms":0.5
		wait "pane":0,"panes":[0],"until":"exit"
		wait "panes":[],"until":"exit"
		wait "pane":0,"until":"turn","turn":7
		cancel
		open_pane
		open_pane "cmd":"x","argv":["x"]
		open_pane "cmd":"x","label":"12"
		open_pane "cmd":"x","ratio":1
		open_pane "cmd":"x","env":["=x"]
		open_pane "cmd":"x","cwd":"/a","dir":"/b"
		open_pane "cmd":"x","target":4
		open_pane "cmd":"x","target":0
		open_pane "cmd":"x","split":"diagonal"
		respawn "pane":0
		layout "name":"c"
		layout "name":"oval"
		layout "ratio":0.95
		layout "masters":-1
		rename "pane":0,"label":"12"
		drawer "action":"shut"
		resize "cols":90,"rows":30
		status "text":1
		tint "color":"mauve"
		overlay "pane":0,"style":"loud"
		transcript "pane":0,"turns":-1
		transcript "pane":0
		agent "pane":0
		agent "pane":0,"event":"Stop"
		pilot "event":"pause"
		pilot "event":"start","steps":-1
		ledger "since":-1
		ledger "since":"x"
		set "value":"x"
		detach
		switch "to":"other"
		save
		attach "handover":1,"descriptors":3
		ledger`)
}

func runOutputScript(r *wireRecorder) {
	r.startSession("two commands", newDriver(r.t, newHeadlessConfig(61, 6, "server", "build")))
	r.send(`
		subscribe "pane":0
		wait "pane":0,"until":"text","pattern":"listening on :(\\d+)","tag":"port"
		wait "panes":[0,1],"until":"exit"
		wait "pane":0,"until":"quiet","quiet_ms":100
		wait "pane":0,"until":"exit","timeout_ms":2000
		wait "pane":1,"until":"text","pattern":"never"
		wait "pane":0,"until":"exit"
		cancel "request":7
		cancel "request":7`)
	r.printOutput(0, "\x1b[1;31mlistening\x1b[m on :8080 <&> 語\xff\u2028\r\n")
	r.send(`unsubscribe "pane":0`)
	r.wait(2 * time.Second)
	r.printLines(0, 8)
	r.printOutput(0, strings.Repeat("wrapped ", 5)+"\r\n$ ")
	r.printOutput(1, "built\r\n")
	r.exitProcess(1, 2)
	r.send(`
		capture "pane":0
		capture "pane":0,"history":50,"ansi":true,"join":true,"label":"look"
		capture "pane":0,"offset":3,"lines":2
		read "pane":0
		read "pane":0,"since":8,"tag":"tail"
		wait "pane":0,"until":"text","pattern":"line \\d","since":4`)
	r.printOutput(0, overflowingOutput+"\x1b[?1049hfull screen")
	r.send(`
		read "pane":0,"since":1
		wait "pane":0,"until":"text","pattern":"never","since":0
		capture "pane":0
		capture "pane":2
		ledger`)
	r.update(effect.Stop{Signal: 15})
}

func runSendScript(r *wireRecorder) {
	r.startSession("a shell", startAtPrompt(r.t, markedShell, formatEndMark(0)+"$ "))
	r.send(`run "text":"make","label":"build"`)
	r.printOutput(0, "make"+outputMark)
	r.wait(time.Second)
	r.printOutput(0, "one\r\ntwo\r\n"+formatEndMark(2)+"$ ")
	r.send(`run "text":"sleep 9","timeout_ms":1000`)
	r.printOutput(0, "sleep 9"+outputMark)
	r.wait(time.Second)
	r.send(`wait "until":"turn","turn":2`)
	r.printOutput(0, "awake\r\n"+formatEndMark(0)+"$ ")
	r.wait(time.Second)
	r.send(`run "text":"less"`)
	r.printOutput(0, "less"+outputMark+"\x1b[?1049h"+strings.Repeat("row\r\n", 20)+formatEndMark(3)+"\x1b[?1049l$ ")
	r.send(`run "text":"echo 'unclosed"`)
	r.wait(time.Second)
	r.printOutput(0, "^C\r\n"+formatEndMark(130)+"$ ")
	r.send(`send "text":"ls","label":"list"`)
	r.printOutput(0, "ls"+outputMark+"file\r\n"+formatEndMark(0)+"$ ")
	r.send(`send "keys":["esc","ctrl-c"]`)
	r.wait(time.Second)
	r.typeText("draft")
	r.send(`
		send "text":"x"
		run "text":"x"
		send "text":"x","enter":false,"force":true`)
	r.pressKeys("enter")
	r.holdResults = true
	for _, err := range []error{program.ErrStalled, program.ErrLongLine, program.ErrFull, program.ErrClosed} {
		r.deliverResults()
		r.send(`send "keys":["a"]`)
		r.failNextResult(err)
	}
	r.send("ledger")
}

func runAgentScript(r *wireRecorder) {
	r.startSession("a Claude Code pane", startClaude(r.t, newWaitConfig("claude")))
	r.send(`
		pilot "event":"hello","client":"claude-code/2.1"
		pilot "event":"start","pane":0,"goal":"green tests","steps":2,"model":"m1"
		transcript
		ask "text":"fix it","label":"step 1"`)
	r.wait(time.Second)
	r.reportStates("working")
	r.recordTurn(1, "fix it", "")
	r.send(`wait "until":"settled"`)
	r.wait(3 * time.Second)
	r.reportStates("blocked may I?")
	r.wait(time.Second)
	r.send(`
		ask "text":"else"
		send "text":"else"
		explain
		send "keys":["1"]
		wait "until":"turn","turn":1`)
	r.wait(time.Second)
	r.reportStates("working", "done")
	exchange := agent.Exchange{
		Seq: 1, Prompt: "fix it", Response: "Fixed.", Tools: []string{"Edit"}, Model: "m2",
		Outcome: agent.TurnFinished, IsFinal: true, At: r.clock.Add(-5 * time.Second), EndedAt: r.clock,
	}
	r.recordExchange(exchange)
	r.send(`transcript "turns":2`)
	read := findLastEffect[effect.ReadTranscript](r.driver)
	r.update(effect.TranscriptRead{ID: read.ID, Exchanges: []agent.Exchange{exchange}})
	r.send("transcript")
	read = findLastEffect[effect.ReadTranscript](r.driver)
	r.update(effect.TranscriptRead{ID: read.ID, Err: errors.New("permission denied")})

	r.send(`ask "text":"/nothing"`)
	r.wait(time.Minute)
	r.send(`ask "text":"again","timeout_ms":1000`)
	r.wait(time.Second)
	r.sendFrom(r.getPID(0), `agent "pane":0,"event":"UserPromptSubmit","prompt":"again"`)
	r.send(`ask "text":"unsent","timeout_ms":10`)
	r.wait(time.Second)
	r.sendFrom(r.getPID(0), `agent "pane":0,"event":"StopFailure","message":"overloaded"`)
	r.send(`
		pilot "event":"finish","summary":"gave up","failed":true
		list
		explain
		ledger
		ledger "since":5`)
	r.wait(time.Minute)
}

func runPrivateScript(r *wireRecorder) {
	r.startSession("a private pane with the focus", startPrivateSession(r.t))
	for _, verb := range sockapi.Verbs {
		if _, hasPane := verb.Args.FieldByName("Pane"); hasPane {
			r.send(verb.Name + ` "pane":0,"text":"x","until":"exit","key":"k","event":"start","color":"red"`)
		}
	}
	r.send(`
		lend "pane":0,"sharing":2,"descriptors":1
		yield "pane":0,"sharing":2,"descriptors":1
		open_pane "cmd":"x","target":0
		focus "pane":1
		zoom "pane":1
		drawer
		list
		ledger`)
	r.exitProcess(0, 1)
	r.update(effect.Stop{})
}

func runTerminalScript(r *wireRecorder) {
	config := newSavingConfig(nil, "vim", "serve")
	config.Headless, config.Persistent, config.Version = true, true, "1.2.3"
	r.startSession("a background session", newDriver(r.t, config))
	attach := func(err error) {
		r.send(`attach "handover":1,"version":"1.2.3","env":["TERM=xterm"],"focus":1,"descriptors":3`)
		r.update(effect.TerminalAttached{
			AttachTerminal: findLastEffect[effect.AttachTerminal](r.driver),
			Cols:           90, Rows: 20, Result: sockapi.AttachResult{Log: "/run/magmux.log"}, Err: err,
		})
	}
	r.send(`
		detach
		switch "to":"other"
		attach "handover":99,"version":"9.0.0"
		attach "handover":1
		attach "handover":1,"focus":9,"descriptors":3
		resize "cols":1,"rows":24`)
	attach(errors.New("not a terminal"))
	attach(nil)
	r.send(`
		capabilities
		attach "handover":1,"ifFree":true,"descriptors":3
		resize "cols":80,"rows":24
		switch "to":"bad name"
		switch "to":"relative/path"
		switch "to":"other","dir":"relative"
		switch "to":"other","dir":"/srv","focus":"api"`)
	attach(nil)
	r.send(`
		detach
		save`)
	r.flushSavedSession()
	r.send("save")
	r.update(effect.Saved{Panes: 2})
	r.send("save")
	r.update(effect.Saved{Err: errors.New("no space left on device")})
	r.send("shutdown")
}

func runSharingScript(r *wireRecorder) {
	const peer = `"sharing":2,"version":"1.2.3","session":"other","uid":"other","descriptors":1`
	pair := newSessionPair(r.t)
	r.startSession("the owner", pair.owner)
	r.printOutput(0, "\x1b]2;title\a\x1b[1mshared\x1b[m\r\n")
	r.send(`
		set "pane":0,"key":"owner","value":"ci"
		lend "pane":0,"sharing":0,"version":"0.1.0","descriptors":1
		lend "pane":0,"sharing":2
		lend "pane":2,` + peer + `
		lend "pane":1,` + peer + `
		yield "pane":9,` + peer + `
		yield "pane":0,` + peer)
	r.update(effect.Frozen{Run: r.getRunID(0)})
	r.send(`
		yield "pane":0,` + peer + `
		yield "pane":1,` + peer + `
		send "pane":0,"text":"x"`)
	r.update(effect.TransferEnded{Run: r.getRunID(0), IsCommitted: true})
	r.send("list")

	r.startSession("the other session", pair.other)
	complete := func(transfer sockapi.PaneTransfer, err error) {
		run := findLastEffect[effect.Fetch](pair.other).Run
		r.update(effect.Fetched{Run: run, Transfer: transfer, Err: err})
		if err == nil {
			r.update(effect.PaneAccepted{Run: run})
		}
	}
	r.send(`
		mirror "source":"api"
		take "source":":0"
		mirror "source":"api:7"`)
	complete(sockapi.PaneTransfer{}, sockapi.NoSuchPane.Errorf("no pane 7"))
	r.send(`mirror "source":"api:1","focus":true`)
	complete(findLastEffect[effect.OpenMirrorLink](pair.owner).Transfer, nil)
	r.send(`take "source":"api:0"`)
	complete(findLastEffect[effect.OfferTransfer](pair.owner).Transfer, nil)
	r.send(`
		list
		capture "pane":3
		get "pane":3
		send "pane":2,"text":"x"
		respawn "pane":2
		explain "pane":2
		lend "pane":2,` + peer + `
		close_pane "pane":2`)
}

// expectGolden compares actual with the test's golden file, and reports only the first line that differs.
// With -update it writes the file.
func expectGolden(t *testing.T, actual []byte) {
	t.Helper()
	if flag.Lookup("update").Value.String() == "true" {
		golden.RequireEqual(t, actual)
	}
	path := "testdata/" + t.Name() + ".golden"
	expected, err := os.ReadFile(path)
	expect.NoError(t, err)
	actualLines, expectedLines := strings.Split(string(actual), "\n"), strings.Split(string(expected), "\n")
	for i := range min(len(actualLines), len(expectedLines)) {
		if actualLines[i] != expectedLines[i] {
			t.Fatalf("%s:%d differs; if that is intended, run go test ./model -update:\n  actual %s\nexpected %s",
				path, i+1, actualLines[i], expectedLines[i])
		}
	}
	expect.Equal(t, "the number of lines in "+path, len(actualLines), len(expectedLines))
}
