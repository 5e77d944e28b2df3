package sockapi

import (
	"strings"
	"testing"
)

func TestCheckIDRejectsLongNumericAndInvalidNames(t *testing.T) {
	for id, ok := range map[string]bool{
		"ci-7_a": true, strings.Repeat("x", 64): true, strings.Repeat("x", 65): false,
		"": false, "1234": false, "a/b": false, "a.b": false, "é": false,
	} {
		if err := CheckID(id); (err == nil) != ok {
			t.Errorf("%q: %v", id, err)
		}
	}
}

func TestDefaultNameIsValidAndUniquePerUserAndDirectory(t *testing.T) {
	names := map[string]bool{}
	for dir, base := range map[string]string{
		"/a/api": "api", "/b/api": "api", "/": "session", "/日本語": "session",
		"/x/.My project (2)": "My-project-2", "/-rf": "rf", "/2026": "2026",
		"/" + strings.Repeat("x", 200): strings.Repeat("x", 32),
	} {
		for _, uid := range []int{0, 1000} {
			name := DefaultName(dir, uid)
			if CheckID(name) != nil || name[:len(name)-len("-12345678")] != base || names[name] {
				t.Errorf("%s of user %d is called %q", dir, uid, name)
			}
			names[name] = true
		}
	}
	// Saved sessions are found by it.
	if actual := DefaultName("/a/api", 1000); actual != "api-133cb9ef" {
		t.Errorf("the name has changed to %s", actual)
	}
}
