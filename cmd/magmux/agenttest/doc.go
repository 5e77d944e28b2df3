// Package agenttest drives the real coding agents inside the built magmux,
// offline, against a mock model. Its tests need the build tag "agents":
//
//	task test:agents
//	task test:agents AGENTS=claude,codex
package agenttest
