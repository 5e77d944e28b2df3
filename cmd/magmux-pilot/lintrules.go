//go:build ruleguard

package main

// The linter resolves the import of cmd/lintrules in the module that it checks, so go.mod must require it.
import _ "github.com/quasilyte/go-ruleguard/dsl"
