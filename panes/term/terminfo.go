package term

import (
	"slices"
	"strings"
)

// vt220KeyFamilies are the prefixes of the terminfo entries whose Home and End keys are a VT220's.
var vt220KeyFamilies = []string{"screen", "tmux", "linux"}

// SetTerminfoName selects the key encoding for name, the value of TERM that the program is started with.
func (t *Terminal) SetTerminfoName(name string) {
	t.usesVT220Keys = slices.ContainsFunc(vt220KeyFamilies, func(prefix string) bool {
		return strings.HasPrefix(name, prefix)
	})
}
