package procinfo

import (
	"bytes"
	"os"
	"strconv"
)

// ReadStatus returns the status of a process or a thread.
func ReadStatus(pid int) Status {
	stat, _ := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/stat") // empty after the process is reaped
	return ParseStat(stat)
}

// ParseStat decodes the contents of /proc/PID/stat.
func ParseStat(stat []byte) Status {
	// proc(5) numbers the fields from 1. The second is the name, which may contain spaces and parentheses.
	const stateField, parentField, startTimeField = 3, 4, 22
	fields := bytes.Fields(stat[bytes.LastIndexByte(stat, ')')+1:])
	if len(fields) <= startTimeField-stateField {
		return Status{}
	}
	parentPID, _ := strconv.Atoi(string(fields[parentField-stateField]))
	return Status{
		State:      State(fields[0][0]),
		ParentPID:  parentPID,
		StartTicks: string(fields[startTimeField-stateField]),
	}
}

// ListIDs returns the process or thread ids in a directory of /proc.
func ListIDs(path string) ([]int, error) {
	dir, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = dir.Close() }()
	names, err := dir.Readdirnames(0)
	return ParseIDs(names), err
}

// ParseIDs returns the values of the words that start with a digit. No word may be empty.
func ParseIDs(words []string) (ids []int) {
	for _, word := range words {
		if word[0] <= '9' {
			id, _ := strconv.Atoi(word)
			ids = append(ids, id)
		}
	}
	return ids
}
