package agents

import (
	"encoding/json/jsontext"
	"fmt"
	"strings"
)

const dummyKey = "dummy-key-for-the-mock"

// config points an agent at the mock, and turns off its onboarding, updates and telemetry.
type config struct {
	files map[string]string // by path under HOME
	env   []string
	args  []string
}

func newClaudeConfig(s Setup) config {
	approvedKey := dummyKey[len(dummyKey)-20:] // Claude Code identifies a key by its last 20 characters
	c := config{
		files: map[string]string{
			".claude.json": fmt.Sprintf(`{
  "hasCompletedOnboarding": true,
  "theme": "dark",
  "customApiKeyResponses": {"approved": [%s], "rejected": []},
  "projects": {%s: {"hasTrustDialogAccepted": %t}}
}`, quoteString(approvedKey), quoteString(s.Scratch.Project()), !s.Untrusted),
			".claude/settings.json": "{" + s.Settings + "}",
		},
		env: []string{
			"ANTHROPIC_BASE_URL=" + s.MockURL, "ANTHROPIC_API_KEY=" + dummyKey,
			"CLAUDE_CODE_TMPDIR=" + s.Scratch.tempDir(),
			"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1", "DISABLE_AUTOUPDATER=1", "DISABLE_TELEMETRY=1",
		},
	}
	if s.Hook != "" {
		c.args = []string{"--settings", `{"hooks":` + formatHooks(s.Hook,
			"SessionStart", "UserPromptSubmit", "PreToolUse", "PermissionRequest", "PostToolUse", "PostToolUseFailure",
			"Notification", "Stop", "StopFailure", "SubagentStart", "SubagentStop", "PreCompact", "PostCompact",
			"SessionEnd",
		) + "}"}
	}
	return c
}

func newCodexConfig(s Setup) config {
	var trust string
	if !s.Untrusted {
		trust = fmt.Sprintf("[projects.%s]\ntrust_level = \"trusted\"\n", quoteString(s.Scratch.Project()))
	}
	c := config{
		files: map[string]string{".codex/config.toml": fmt.Sprintf(`model = "mock-model"
model_provider = "mock"
approval_policy = "on-request"
sandbox_mode = "workspace-write"
check_for_update_on_startup = false
[analytics]
enabled = false
[model_providers.mock]
name = "mock"
base_url = %s
env_key = "MOCK_KEY"
wire_api = "responses"
%s%s
`, quoteString(s.MockURL+"/v1"), trust, s.Settings)},
		env: []string{"MOCK_KEY=" + dummyKey},
	}
	if s.Hook != "" {
		// Codex passes the event as an argument, where the others use stdin.
		c.args = []string{
			"-c", fmt.Sprintf(`notify=["sh","-c",%s,"hook"]`, quoteString(`printf '%s\n' "$1" | (`+s.Hook+")")),
		}
	}
	return c
}

func newPiConfig(s Setup) config {
	return config{
		files: map[string]string{
			".pi/agent/models.json": fmt.Sprintf(`{"providers": {"mock": {
  "baseUrl": %s, "api": "anthropic-messages", "apiKey": %s, "models": [{"id": "mock-model"}]
}}}`, quoteString(s.MockURL), quoteString(dummyKey)),
			".pi/agent/settings.json": `{"defaultProvider": "mock", "defaultModel": "mock-model"` +
				s.formatExtraMembers() + "}",
		},
		env: []string{"PI_OFFLINE=1", "PI_SKIP_VERSION_CHECK=1", "PI_TELEMETRY=0"},
	}
}

func newGeminiConfig(s Setup) config {
	hookSetting := formatHooks(
		s.Hook, "SessionStart", "BeforeAgent", "BeforeTool", "AfterTool", "Notification", "AfterAgent",
	)
	return config{
		files: map[string]string{".gemini/settings.json": fmt.Sprintf(`{
  "security": {"auth": {"selectedType": "gemini-api-key"}, "folderTrust": {"enabled": %t}},
  "general": {"enableAutoUpdate": false, "enableAutoUpdateNotification": false},
  "privacy": {"usageStatisticsEnabled": false},
  "telemetry": {"enabled": false},
  "model": {"name": "mock-model"},
  "hooks": %s%s
}`, s.Untrusted, hookSetting, s.formatExtraMembers())},
		env: []string{"GEMINI_API_KEY=" + dummyKey, "GOOGLE_GEMINI_BASE_URL=" + s.MockURL},
	}
}

func newOpencodeConfig(s Setup) config {
	return config{
		files: map[string]string{".config/opencode/opencode.json": fmt.Sprintf(`{
  "model": "mock/mock-model",
  "autoupdate": false,
  "share": "disabled",
  "enabled_providers": ["mock"],
  "permission": {"bash": {"*": "allow", "touch *": "ask"}},
  "provider": {"mock": {
    "npm": "@ai-sdk/anthropic", "options": {"baseURL": %s, "apiKey": %s}, "models": {"mock-model": {}}
  }}%s
}`, quoteString(s.MockURL+"/v1"), quoteString(dummyKey), s.formatExtraMembers())},
		env: []string{
			"OPENCODE_DISABLE_AUTOUPDATE=1", "OPENCODE_DISABLE_MODELS_FETCH=1", "OPENCODE_DISABLE_DEFAULT_PLUGINS=1",
			"OPENCODE_DISABLE_LSP_DOWNLOAD=1", "npm_config_offline=true",
		},
	}
}

// formatExtraMembers returns Settings as JSON text that can follow the last member of an object.
func (s Setup) formatExtraMembers() string {
	if s.Settings == "" {
		return ""
	}
	return ",\n" + s.Settings
}

// formatHooks returns the setting that runs command on each event. Claude Code and Gemini CLI share its format.
func formatHooks(command string, events ...string) string {
	if command == "" {
		return "{}"
	}
	members := make([]string, len(events))
	for i, event := range events {
		members[i] = fmt.Sprintf(`%s:[{"hooks":[{"type":"command","command":%s}]}]`,
			quoteString(event), quoteString(command))
	}
	return "{" + strings.Join(members, ",") + "}"
}

// quoteString returns a string literal that is valid in both JSON and TOML.
func quoteString(text string) string {
	literal, _ := jsontext.AppendQuote(nil, text) // invalid UTF-8 is replaced
	return string(literal)
}
