package settings

import (
	"strings"
	"time"
)

// ParseDuration parses a number of seconds, such as "1.5", or a duration with units in any letter case, such as
// "2m30s". The result may be negative: the caller checks the range.
func ParseDuration(text string) (time.Duration, error) {
	if strings.Trim(text, "+-.0123456789") == "" {
		text += "s"
	}
	return time.ParseDuration(strings.ToLower(text))
}
