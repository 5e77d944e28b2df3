package e2e

import (
	"fmt"
	"testing"

	"magmux/model/saved/store"
	"magmux/sockapi/expect"
)

func TestMovedPaneIsSavedBeforeTakeReturns(t *testing.T) {
	t.Parallel()
	d := newAttachFixture(t)
	api, home := d.startDetached("api"), d.startDetached("home")
	uid := api.getPane(api.openPane(jsonObject{"cmd": idleCommand, "label": "moved"})).UID
	d.expectOutput(fmt.Sprint("magmux take -s home api:moved >/dev/null; kill -9 ", home.getCapabilities().PID), "")

	session, err := store.Read(d.getSavedPath("home"))
	expect.NoError(t, err)
	expect.Equal(t, "the pane count", len(session.Panes), 2)
	moved := session.Panes[1]
	actual := []string{moved.Label, moved.UID, moved.Command.Line}
	expect.Equal(t, "the moved pane", actual, []string{"moved", uid, idleCommand})
}
