package agent

// appendBounded appends item to list, and drops the oldest items so that at most maxLength remain.
func appendBounded[T any](list []T, item T, maxLength int) []T {
	return append(list[max(0, len(list)+1-maxLength):], item)
}
