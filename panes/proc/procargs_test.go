package proc

import (
	"encoding/binary"
	"testing"

	"magmux/sockapi/expect"
)

func TestParseProcessArgumentsCountsEmptyStrings(t *testing.T) {
	env := []string{"A=1", "B=2"}
	const envText = "A=1\x00B=2\x00\x00\x00"
	for name, c := range map[string]struct {
		argumentCount uint32
		text          string
		args, env     []string
	}{
		"padded path":    {1, "/bin/zsh\x00\x00\x00\x00\x00\x00\x00\x00zsh\x00" + envText, []string{"zsh"}, env},
		"unpadded path":  {1, "/bin/sh\x00sh\x00" + envText, []string{"sh"}, env},
		"empty argument": {4, "/bin/sh\x00sh\x00\x00x\x00\x00" + envText, []string{"sh", "", "x", ""}, env},
		"empty argv[0]":  {2, "/x\x00\x00\x00\x00\x00\x00\x00y\x00" + envText, []string{"", "y"}, env},
		"title was set":  {3, "/b/node\x00pi\x00\x00\x00\x00\x00\x00\x00\x00" + envText, []string{"pi"}, env},
		"truncated":      {9, "/bin/sh\x00sh\x00-", []string{"sh", "-"}, []string{}},
		"only a path":    {1, "/bin/sh", nil, nil},
	} {
		args, env := parseProcessArguments(append(binary.NativeEndian.AppendUint32(nil, c.argumentCount), c.text...))
		expect.Equal(t, name, [][]string{args, env}, [][]string{c.args, c.env})
	}
}
