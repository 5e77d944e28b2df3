package sockapi

import (
	"encoding/json/v2"
	"reflect"
)

// Verbs describes every verb, in the order of declaration.
var Verbs []*VerbInfo

// internalVerbs are sent only between magmux processes. They are not in Verbs, so they have no subcommand, client
// method or reference entry.
var internalVerbs []*VerbInfo

// VerbInfo is a verb without its Go types, for dispatch and for the reference.
type VerbInfo struct {
	Name, Help   string
	Args, Result reflect.Type
	// InOrder delays a client's later requests until this one has a reply, because they may name the pane that it
	// starts.
	InOrder bool
	// Internal marks one of internalVerbs. Only they carry descriptors.
	Internal bool
}

// getStringOptions returns ByteStringOptions for the verbs that carry paths, arguments or environment variables.
func (v *VerbInfo) getStringOptions() json.Options {
	if v.Internal || v == OpenPane.VerbInfo || v == Switch.VerbInfo {
		return ByteStringOptions
	}
	return nil
}

// A Verb has arguments of type A and a result of type R.
type Verb[A, R any] struct{ *VerbInfo }

func declareVerb[A, R any](name, help string) Verb[A, R] {
	return addVerb[A, R](&Verbs, name, help)
}

func declareInternalVerb[A, R any](name, help string) Verb[A, R] {
	verb := addVerb[A, R](&internalVerbs, name, help)
	verb.Internal = true
	return verb
}

func addVerb[A, R any](table *[]*VerbInfo, name, help string) Verb[A, R] {
	info := &VerbInfo{Name: name, Help: help, Args: reflect.TypeFor[A](), Result: reflect.TypeFor[R]()}
	*table = append(*table, info)
	return Verb[A, R]{info}
}

func findVerb(name string) *VerbInfo {
	for _, table := range [...][]*VerbInfo{Verbs, internalVerbs} {
		for _, verb := range table {
			if verb.Name == name {
				return verb
			}
		}
	}
	return nil
}

func (v Verb[A, R]) withOrdering() Verb[A, R] {
	v.InOrder = true
	return v
}
