package transcript

import (
	"sync"
	"time"
)

// A Registry records which Reader each transcript is bound to, so that no two panes bind the same one by prompt.
type Registry struct{ byPath sync.Map }

type registryEntry struct {
	owner *Reader
	// tentativeSince is when the owner's prompt was entered, or zero if the binding is confirmed.
	tentativeSince time.Time
}

func (c *Registry) get(path string) registryEntry {
	value, _ := c.byPath.Load(path)
	found, _ := value.(registryEntry)
	return found
}

func (c *Registry) set(path string, entry registryEntry) { c.byPath.Store(path, entry) }

// acquire registers entry for path. It returns false if path already has an owner.
func (c *Registry) acquire(path string, entry registryEntry) bool {
	_, exists := c.byPath.LoadOrStore(path, entry)
	return !exists
}

func (c *Registry) release(path string, owner *Reader) {
	if current := c.get(path); current.owner == owner {
		c.byPath.CompareAndDelete(path, current)
	}
}
