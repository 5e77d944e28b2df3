//go:build linux

package main

import (
	"fmt"
	"strings"
)

// A request is one feature in the syntax of each interface. The field is "" if the interface lacks the feature.
type request struct {
	// name is empty for a request that only reverts another, which has no metrics.
	name string
	// verb and tool are a name, a space and a JSON object. command and tmux are words with no quoting.
	verb, command, tool, tmux string
	// expectedText must occur in the reply.
	expectedText string
}

// listRequests returns requests that restore the initial state. Pane 0 has the focus.
func listRequests(sh *sessionShape) []request {
	open := "split-window -h cat -u"
	if sh.panes > 1 && !sh.tiled {
		open = "new-window cat -u"
	}
	list := []request{
		{
			"list", `list {}`, "list", `list_panes {}`,
			"list-panes -s -F " + strings.ReplaceAll(tmuxPaneState, " ", ","), "",
		},
		{"capture", `capture {"pane":0}`, "capture 0", `read_pane {"pane":0}`, "capture-pane -p -t %0", rowWord},
		{
			"capture-900", `capture {"pane":0,"history":900}`, "capture 0 --history 900", "",
			"capture-pane -p -t %0 -S -900", rowWord,
		},
		{
			"capture-oldest", `capture {"pane":0,"offset":9999999}`, "capture 0 --offset 9999999",
			`read_pane {"pane":0,"offset":9999999}`,
			fmt.Sprintf("capture-pane -p -t %%0 -S - -E %d", 2*sh.config.window.rows-sh.rows), needle,
		},
		{
			"wait", `wait {"pane":0,"until":"text","pattern":"` + rowWord + `"}`, "wait 0 --text " + rowWord,
			`wait_for {"pane":0,"pattern":"` + rowWord + `"}`, "", "",
		},
		{
			"send", `send {"pane":0,"keys":["a"]}`, "send 0 --keys a", `send_keys {"pane":0,"keys":["a"]}`,
			"send-keys -t %0 a", "",
		},
		{"rename", `rename {"pane":0,"label":"one"}`, "rename 0 one", "", "select-pane -t %0 -T one", ""},
		{"", `rename {"pane":0,"label":"two"}`, "rename 0 two", "", "select-pane -t %0 -T two", ""},
		{
			"open", `open_pane {"argv":["cat","-u"],"label":"extra","focus":true}`,
			"open --label extra --focus -- cat -u",
			`open_pane {"cmd":"exec cat -u","label":"extra"}`, open, "",
		},
		{
			"close", `close_pane {"pane":"extra"}`, "close extra", `close_pane {"pane":"extra","force":true}`,
			"kill-pane", "",
		},
	}
	if sh.tiled {
		list = append(list, []request{
			{"", "", "", "", "select-layout tiled", ""},
			{"focus", `focus {"pane":1}`, "focus 1", "", "select-pane -t %1", ""},
			{"", `focus {"pane":0}`, "focus 0", "", "select-pane -t %0", ""},
			{"zoom", `zoom {"pane":0,"on":true}`, "zoom 0 --on", "", "resize-pane -Z -t %0", ""},
			{"", `zoom {"pane":0,"on":false}`, "zoom 0 --on=false", "", "resize-pane -Z -t %0", ""},
			{"promote", `promote {"pane":1}`, "promote 1", "", "swap-pane -s %1 -t %0", ""},
			{"", `promote {"pane":0}`, "promote 0", "", "swap-pane -s %1 -t %0", ""},
		}...)
	}
	if sh.fitsTall() {
		list = append(list, []request{
			{
				"layout", `layout {"name":"tall"}`, "layout tall", `set_layout {"name":"tall"}`,
				"select-layout main-vertical", "",
			},
			{"", `layout {"name":"grid"}`, "layout grid", `set_layout {"name":"grid"}`, "select-layout tiled", ""},
		}...)
	}
	return list
}
