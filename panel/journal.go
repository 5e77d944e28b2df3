package panel

import (
	"sort"
	"time"

	"magmux/sockapi"
)

// When either limit is exceeded the oldest entries are dropped. The counters still include them, and the panel shows
// how many were dropped.
const (
	maxEntries     = 100_000
	maxStoredBytes = 64 << 20
)

// An entryList is a list of entries sorted by id.
type entryList []*entry

// indexAfter returns the index of the first entry whose id is greater than id.
func (l entryList) indexAfter(id sockapi.EntryID) int {
	return sort.Search(len(l), func(i int) bool { return l[i].id > id })
}

func (l entryList) last() *entry { return l[len(l)-1] }

// dropFirst removes e if it is the first entry, and clears its slot so that it can be garbage collected.
func (l *entryList) dropFirst(e *entry) bool {
	if len(*l) == 0 || (*l)[0] != e {
		return false
	}
	(*l)[0] = nil
	*l = (*l)[1:]
	return true
}

// A journal stores the entries, up to maxEntries and maxStoredBytes.
type journal struct {
	entries                   entryList
	firstEntryAt              time.Time
	storedBytes, droppedCount int
}

// addEntry appends an entry to the journal, and to route r unless r is nil.
func (p *Panel) addEntry(now time.Time, r *route, h entryHeader, text string, keys []string) *entry {
	text, h.omitted = cleanText(text)
	e := &entry{
		id: sockapi.EntryID(p.droppedCount + len(p.entries) + 1), at: now, pane: int32(sockapi.NoPane),
		body: blockText(appendKeys(text, cleanKeys(keys))), textSize: int32(len(text)),
	}
	e.setHeader(h)
	if e.id == 1 {
		p.firstEntryAt = now
	}
	if r != nil {
		e.pane, r.entries = int32(r.Pane), append(r.entries, e)
	}
	p.entries = append(p.entries, e)
	p.storedBytes += len(e.body)
	for len(p.entries) > maxEntries || p.storedBytes > maxStoredBytes {
		p.dropOldestEntry()
	}
	return e
}

func (p *Panel) dropOldestEntry() {
	e := p.entries[0]
	p.entries.dropFirst(e)
	p.storedBytes -= len(e.body)
	p.droppedCount++
	if r := p.routesByPane[e.paneID()]; r != nil {
		r.entries.dropFirst(e)
		r.steps.dropFirst(e)
		if r.openSteps.dropFirst(e) {
			r.InFlight--
		}
	}
}

// findEntry returns the entry with the given id, or nil if it is not stored.
func (j *journal) findEntry(id sockapi.EntryID) *entry {
	if i := int(id) - j.droppedCount - 1; i >= 0 && i < len(j.entries) {
		return j.entries[i]
	}
	return nil
}
