package e2e

import "testing"

func TestSubcommandsAcceptPaneOfAnySession(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t, nil)
	w.expectOutput(`magmux start -s web -e 'echo in web; exec cat' --label shell \
		-e cat --label log -e cat --label web:dev
		magmux start -s db -e 'echo in db; exec cat' --label sql -e cat --label log`, "web\ndb\n")

	w.expectOutput(`magmux wait shell --text 'in .*'; magmux wait db:0 db:log --text 'in .*'`, "in web\n0\nin db\n")
	w.expectOutput(`magmux capture web:0; magmux capture db:sql; magmux capture -s db db:0; magmux capture -s db :0`,
		"in web\nin db\nin db\nin db\n")
	w.expectOutput(`MAGMUX_SOCK=$(magmux capabilities -s web | sed -n 's/^sock: //p') magmux capture db:0`, "in db\n")
	w.expectOutput(`for pane in $(magmux panes | awk '{print $1}'); do magmux set $pane name $pane; done
		magmux get db:log name; magmux get web:dev name; magmux get web:web:dev name`, "db:1\nweb:2\nweb:2\n")
	w.expectOutput(`magmux open true --target db:0; magmux wait db:3 --exit
		magmux subscribe db:3; magmux close db:3`, "3\n")

	w.expectFailure(`magmux capture log`, 121, "db:log web:log")
	w.expectFailure(`magmux capture 0`, 121, "several sessions")
	w.expectFailure(`magmux capture gone:0`, 121, "no session is running")
	w.expectFailure(`magmux capture nowhere`, 122, "nowhere")
	w.expectFailure(`magmux capture web:7`, 122, "no pane 7")
	w.expectFailure(`magmux capture -s web sql`, 122, "sql")
	w.expectFailure(`magmux capture -s web db:0`, 122, "db:0")
	w.expectFailure(`magmux wait web:0 db:0 --exit`, 2, "different sessions")
	w.expectFailure(`magmux close sql`, 2, "no default session")
	w.expectFailure(`magmux close web:dev`, 2, "no default session")

	// A label that is also a valid SESSION:PANE is ambiguous, and must not silently select either pane.
	w.expectOutput(`magmux rename web:log db:0`, "")
	w.expectFailure(`magmux capture db:0`, 121, "web:db:0 db:0")
	w.expectOutput(`magmux get -s web db:0 name; magmux get -s db db:0 name`, "web:1\ndb:0\n")
}

func TestCommandLineKeepsOrRejectsInvalidUTF8(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t, nil)
	const setWord = `word=$(printf '\374ber'); `
	w.expectOutput(setWord+`magmux start -s work -e cat
		magmux wait --exit $(magmux open --env "WORD=$word" -- sh -c 'echo "$0 $WORD" >argv' "$word")
		magmux wait --exit $(magmux open "echo $word >cmd")
		cat argv cmd`, "work\n\xfcber \xfcber\n\xfcber\n")
	for command, field := range map[string]string{
		`send 0 "$word"`: "text", `send 0 --keys "$word"`: "keys", `set key "$word"`: "value",
		`capture "$word"`: "pane", `wait 0 --text "$word"`: "pattern", `rename 0 "$word"`: "label",
	} {
		w.expectFailure(setWord+"magmux "+command, 2, field, "not valid UTF-8")
	}
}

func TestListingsHaveNoBidirectionalOverride(t *testing.T) {
	t.Parallel()
	const override = "\u202e"
	w := newWorkspace(t, nil)
	w.expectOutput(`magmux start -s work -e "printf '\033]2;title`+override+`x\007ready\n'; cat"
		magmux wait 0 --text ready; magmux rename 0 ok`+override+`deliaf`, "work\nready\n")
	for _, command := range []string{"list", "panes", "sessions", "list --json", "panes --json", "ledger"} {
		expectNotContains(t, w.runScript("magmux "+command).stdout, override)
	}
	expectContains(t, w.runScript("magmux panes").stdout, "okdeliaf", "titlex")
	// In a pipe, a format character in a result is data.
	w.expectOutput(`magmux set key a`+override+`b; magmux get key`, "a"+override+"b\n")
}
