package main

import (
	"os"
	"slices"
	"strings"
)

// minKeyLength distinguishes a key from a local server's placeholder, such as "x" or "ollama". Redacting a placeholder
// would corrupt ordinary words in an instruction.
const minKeyLength = 8

// secrets lists the API keys that an endpoint, a model or the agent might echo.
type secrets []string

func loadSecrets() secrets {
	// Anthropic's library also sends this token, if it is set.
	keys := secrets{getTrimmedEnv("ANTHROPIC_AUTH_TOKEN")}
	for _, e := range endpoints {
		keys = append(keys, e.getKey())
	}
	// Longest first, in case one contains another.
	slices.SortFunc(keys, func(a, b string) int { return len(b) - len(a) })
	return slices.DeleteFunc(keys, func(key string) bool { return len(key) < minKeyLength })
}

func (s secrets) redact(text string) string {
	for _, key := range s {
		text = strings.ReplaceAll(text, key, "[key]")
	}
	return text
}

// getTrimmedEnv removes surrounding whitespace, such as the newline of a value that was read from a file.
func getTrimmedEnv(name string) string { return strings.TrimSpace(os.Getenv(name)) }
