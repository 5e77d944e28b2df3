// Package expect has the assertions that all tests share. It is under sockapi because every package may import from
// there.
package expect

import (
	"fmt"
	"reflect"
)

// T is a test, a benchmark or a property test.
type T interface {
	Helper()
	Fatalf(format string, args ...any)
}

// NoError ends the test if err is not nil.
func NoError(t T, err error) {
	t.Helper()
	if err != nil {
		t.Fatalf("%v", err)
	}
}

// Equal ends the test unless actual and expected are deeply equal.
func Equal[V any](t T, description string, actual, expected V) {
	t.Helper()
	if !reflect.DeepEqual(actual, expected) {
		t.Fatalf("%s:\n  actual %.4000s\nexpected %.4000s",
			description, fmt.Sprintf("%#v", actual), fmt.Sprintf("%#v", expected))
	}
}
