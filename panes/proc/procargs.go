package proc

import (
	"bytes"
	"encoding/binary"
	"slices"
	"strings"
)

// parseProcessArguments decodes the value of macOS's sysctl kern.procargs2: argc, the program's
// path padded with NULs to a multiple of 8 bytes, argc strings, and then the environment.
func parseProcessArguments(data []byte) (args, env []string) {
	const countSize, alignment = 4, 8
	if len(data) < countSize {
		return nil, nil
	}
	argumentCount, text := int(binary.NativeEndian.Uint32(data)), data[countSize:]
	pathLength := bytes.IndexByte(text, 0)
	start := (pathLength/alignment + 1) * alignment
	if pathLength < 0 || start >= len(text) {
		return nil, nil
	}
	words := splitAtNULs(text[start:])
	argumentCount = min(argumentCount, len(words))
	env = slices.DeleteFunc(words[argumentCount:], func(entry string) bool { return entry == "" })
	return trimBlankedArguments(words[:argumentCount:argumentCount]), env
}

// splitAtNULs returns the NUL-terminated strings in data, the empty ones included.
func splitAtNULs(data []byte) []string {
	if len(data) == 0 {
		return nil
	}
	return strings.Split(strings.TrimSuffix(string(data), "\x00"), "\x00")
}

// trimBlankedArguments drops the arguments that a program erased when it set its title, as Node.js does.
func trimBlankedArguments(args []string) []string {
	if len(args) > 1 && !slices.ContainsFunc(args[1:], func(argument string) bool { return argument != "" }) {
		return args[:1]
	}
	return args
}
