package e2e

import (
	"fmt"
	"os"
	"strings"
	"syscall"

	"magmux/sockapi/expect"
)

// activities simulate users, drivers and broken clients. Each leaves the set of panes unchanged.
var activities = map[string]func(round){
	"resize":     round.resizeWindow,
	"layouts":    round.changeLayouts,
	"scroll":     round.scrollAndSearch,
	"dialogs":    round.openDialogs,
	"drawer":     round.toggleDrawer,
	"panes":      round.openAndClose,
	"respawn":    round.respawnAndRing,
	"agent":      round.driveAgent,
	"run":        round.runCommands,
	"waits":      round.cancelWaits,
	"subscriber": round.subscribeAndNeverRead,
	"malformed":  round.sendMalformedRequests,
	"share":      round.shareAndMove,
	"stall":      round.stallTerminal,
}

// pressKeysAndSync presses keys in the user's pane, and returns once the session has processed them all.
func (r round) pressKeysAndSync(keys string) {
	r.call("focus", jsonObject{"pane": userPane})
	label := fmt.Sprint("k", r.Uint32())
	r.term.pressKeys(keys + prefixKey + ":rename " + label + "\r")
	waitUntil(r.t, fmt.Sprintf("the keys %q to be processed", keys), func() (any, bool) {
		return r.term.getScreen(), r.tryCall("get", jsonObject{"pane": label}).OK
	})
}

func (r round) connectClient() *client { return r.getFixture(r.t).connect(soakName) }

func (r round) resizeWindow() {
	resize := func(cols, rows int) {
		r.term.resize(cols, rows)
		waitUntil(r.t, "the new size", func() (any, bool) {
			capabilities := r.getCapabilities()
			return capabilities, capabilities.Cols == cols && capabilities.Rows == rows
		})
	}
	r.pressKeysAndSync("") // after this, the client's SIGWINCH handler is installed
	for range 8 {
		resize(2+r.IntN(300), 2+r.IntN(100))
		r.capture(jsonObject{"pane": r.flood, "offset": r.IntN(5000)})
	}
	resize(soakCols, soakRows)
}

func (r round) changeLayouts() {
	keys := prefixKey + "\x1b[27u" // Esc, encoded so that it cannot be parsed as Alt
	for range 30 {
		keys += r.pick(strings.Split("twgm|-feS\t\r<>,.zhjklHJKLn", "")...)
	}
	r.pressKeysAndSync(keys + "i")
	r.call("zoom", jsonObject{"on": false})
	r.call("layout", jsonObject{"name": "grid"})
}

func (r round) scrollAndSearch() {
	r.pressKeysAndSync(prefixKey + "[uug" + fmt.Sprintf("/%d\rnN", r.IntN(2000)) + "Vjjy")
}

func (r round) openDialogs() {
	const esc = "\x1b[27u"
	keys := r.pick("?"+esc, "oflo"+esc, ":lay\t"+esc, ":no such command\r", ":reload\r", ":save\r")
	r.pressKeysAndSync(prefixKey + keys)
	r.pressKeysAndSync(prefixKey + "p")
	r.pressKeysAndSync(prefixKey + "p")
}

func (r round) toggleDrawer() {
	r.call("drawer", jsonObject{"action": "show"})
	r.call("drawer", jsonObject{"action": "reset"})
	r.call("run", jsonObject{"pane": "drawer", "text": "seq 100"})
	r.call("drawer", jsonObject{"action": "hide"})
}

func (r round) openAndClose() {
	for range 5 {
		command := r.pick(idleCommand, "true", "sleep 600 & sleep 600", "seq 100000", shellCommand)
		pane := r.openPane(jsonObject{"cmd": command})
		r.call("set", jsonObject{"pane": pane, "key": "note", "value": strings.Repeat("n", 10_000)})
		r.call("close_pane", jsonObject{"pane": pane, "force": r.IntN(2) == 0})
	}
	r.expectError("bad_request", "open_pane", jsonObject{"argv": []string{"/no/such/program"}})
}

func (r round) respawnAndRing() {
	pane := r.openPane(jsonObject{"cmd": `printf '\a\033]9;done\a\033[?2026h'; exit 3`})
	for range 3 {
		r.call("wait", jsonObject{"pane": pane, "until": "exit"})
		r.call("respawn", jsonObject{"pane": pane})
	}
	r.call("close_pane", jsonObject{"pane": pane})
}

func (r round) driveAgent() {
	pane := r.openPane(jsonObject{"argv": []string{"sh", "agent"}})
	r.call("pilot", jsonObject{"event": "start", "pane": pane, "goal": "soak"})
	for _, text := range []string{"one", r.pick("fail", "fix it")} {
		r.call("ask", jsonObject{"pane": pane, "text": text})
	}
	r.call("pilot", jsonObject{"event": "finish"})
	r.call("close_pane", jsonObject{"pane": pane})
}

func (r round) runCommands() {
	pane := r.openPane(jsonObject{"cmd": shellCommand})
	expect.Equal(r.t, "the output", r.call("run", jsonObject{"pane": pane, "text": "echo $((6*7))"})["output"], "42\n")
	r.expectError("timeout", "run", jsonObject{"pane": pane, "text": "sleep 600", "timeout_ms": 20})
	r.call("close_pane", jsonObject{"pane": pane})
}

func (r round) cancelWaits() {
	disconnecting := r.connectClient()
	for range 20 {
		pane := []int{r.flood, countingPane}[r.IntN(2)]
		never := jsonObject{"pane": pane, "until": "text", "pattern": fmt.Sprintf(`never %d\s+comes`, r.Uint32())}
		disconnecting.sendRequest("wait", never)
		disconnecting.sendRequest("wait", jsonObject{"pane": userPane, "until": "exit", "timeout_ms": 3_600_000})
		id := r.sendRequest("wait", never)
		r.call("cancel", jsonObject{"request": id})
		expect.Equal(r.t, "a canceled wait", r.waitForReply(id).Code, "canceled")
	}
	r.expectError("timeout", "wait", jsonObject{"pane": r.flood, "until": "exit", "timeout_ms": 10})
	disconnecting.disconnect()
}

// subscribeAndNeverRead leaves its client connected until the round ends.
func (r round) subscribeAndNeverRead() {
	nonReader := r.connectClient()
	nonReader.call("subscribe", jsonObject{"pane": r.flood})
	nonReader.call("subscribe", jsonObject{"pane": countingPane})
	for range 50 {
		nonReader.sendRequest("capture", jsonObject{"pane": countingPane, "history": 1000})
	}
}

func (r round) sendMalformedRequests() {
	noise := make([]byte, 1+r.IntN(100_000))
	for i := range noise {
		noise[i] = byte(r.Uint32())
	}
	for _, data := range []string{
		"",
		`{"type":"li`,
		string(noise),
		strings.Repeat("[", 1<<20),
		`{"type":"list","id":1}` + "\n",
	} {
		c := (&session{t: r.t, sock: getSocketPath(r.fixture.home, soakName)}).dial()
		c.write(data)
		c.disconnect()
	}
}

func (r round) shareAndMove() {
	name := fmt.Sprint("n", r.Uint32())
	other := (&session{t: r.t, home: r.fixture.home}).startIdlePeer(name)
	other.fetchPane("mirror", fmt.Sprint(soakName, ":", r.flood))
	opened := r.openPane(jsonObject{"cmd": "seq 5000; " + idleCommand})
	moved := other.fetchPane("take", fmt.Sprint(soakName, ":", opened))
	for _, pane := range []int{r.fetchPane("take", fmt.Sprint(name, ":", moved)), r.fetchPane("mirror", name+":0")} {
		r.call("close_pane", jsonObject{"pane": pane})
	}
	if r.IntN(2) == 0 {
		other.sendSignal(syscall.SIGKILL)
	}
	other.terminate()
	_ = os.Remove(other.sock) // only a killed session leaves it
}

func (r round) stallTerminal() {
	defer r.term.stallOutput()()
	pane := r.openPane(jsonObject{"cmd": formatFloodCommand("colours", 1<<20)})
	r.call("wait", jsonObject{"pane": pane, "until": "exit"})
	r.call("close_pane", jsonObject{"pane": pane})
}
