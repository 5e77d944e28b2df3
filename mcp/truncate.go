package mcp

import (
	"encoding/json/jsontext"
	"encoding/json/v2"
	"maps"
	"slices"
	"unicode/utf8"
)

// truncateObject shortens the largest fields of object until it fits, and returns a handle for the text removed from
// each.
func (o *overflowStore) truncateObject(object jsontext.Value) (_ jsontext.Value, rest map[string]string, err error) {
	var fields map[string]jsontext.Value
	if err := json.Unmarshal(object, &fields); err != nil {
		return nil, nil, err
	}
	names := slices.SortedFunc(maps.Keys(fields), func(a, b string) int { return len(fields[a]) - len(fields[b]) })
	rest, capacity := map[string]string{}, maxValueBytes
	for i, name := range names {
		// What the small fields leave is shared among the large.
		if share := capacity / (len(names) - i); len(fields[name]) > share {
			var missing string
			fields[name], missing = truncateValue(fields[name], share)
			rest[name] = o.storeText(missing)
		}
		capacity -= len(fields[name])
	}
	return encodeJSON(fields), rest, nil
}

// truncateValue keeps both ends of a text, and the last entries of a list.
func truncateValue(value jsontext.Value, capacity int) (kept jsontext.Value, missing string) {
	var text string
	if json.Unmarshal(value, &text) == nil {
		head := fitPrefix(text, capacity/4)
		tail := fitSuffix(text[len(head):], capacity-capacity/4-len(encodeJSON(truncationMarker)))
		return encodeJSON(head + truncationMarker + tail), text[len(head) : len(text)-len(tail)]
	}
	var entries []jsontext.Value
	if json.Unmarshal(value, &entries) != nil {
		return encodeJSON(nil), string(value)
	}
	first := len(entries)
	for ; first > 0 && len(entries[first-1]) < capacity; first-- {
		capacity -= len(entries[first-1]) + len(",")
	}
	return encodeJSON(entries[first:]), string(encodeJSON(entries[:first]))
}

// fitPrefix returns a prefix of text that takes at most capacity bytes as JSON.
func fitPrefix(text string, capacity int) string {
	for n := min(len(text), capacity); ; n = n * 9 / 10 {
		for n > 0 && n < len(text) && !utf8.RuneStart(text[n]) {
			n--
		}
		if n == 0 || len(encodeJSON(text[:n])) <= capacity {
			return text[:n]
		}
	}
}

// fitSuffix is fitPrefix for the other end.
func fitSuffix(text string, capacity int) string {
	for n := min(len(text), max(0, capacity)); ; n = n * 9 / 10 {
		for n > 0 && !utf8.RuneStart(text[len(text)-n]) {
			n--
		}
		if tail := text[len(text)-n:]; n == 0 || len(encodeJSON(tail)) <= capacity {
			return tail
		}
	}
}
