package e2e

import "testing"

func TestSubcommandsArrangePanes(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t, nil)
	w.expectOutput(`magmux start -s a -e cat -e cat`, "a\n")
	w.expectOutput(`magmux layout; magmux layout tall; magmux rename 1 api; magmux promote api
		magmux zoom api; magmux zoom`, "split\ntall\n")
	expectContains(t, w.runScript(`magmux layout --json`).stdout, `"slots":[1,0]`, `"zoomed":false`)
	w.expectOutput(`magmux drawer hide; magmux drawer show`, "3\n")
	expectContains(t, w.runScript(`magmux list`).stdout, " api ", "(drawer)")
}
