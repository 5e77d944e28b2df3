package settings

import (
	"testing"
	"time"

	"magmux/sockapi/expect"
)

func TestParseDuration(t *testing.T) {
	for text, expected := range map[string]time.Duration{
		"0": 0, "30": 30 * time.Second, "+30": 30 * time.Second, "-3": -3 * time.Second,
		"1.5": 1500 * time.Millisecond, ".5": 500 * time.Millisecond, "2m30s": 150 * time.Second, "2M": 2 * time.Minute,
	} {
		actual, err := ParseDuration(text)
		expect.NoError(t, err)
		expect.Equal(t, text, actual, expected)
	}
	for _, text := range []string{"", ".", "-", "1m30", "1e3", "1.2.3", "inf", " 3", "99999999999"} {
		if actual, err := ParseDuration(text); err == nil {
			t.Errorf("ParseDuration(%q) = %v, expected an error", text, actual)
		}
	}
}
