package agent

// These tables follow each agent's --help, and a test with the real agents compares them with it.

var claudeFlags = flagSyntax{
	boolean: `--allow-account-switch --allow-dangerously-skip-permissions --ax-screen-reader --bg --background --bare
		--brief --chrome -c --continue --dangerously-skip-permissions --desktop --disable-slash-commands
		--exclude-dynamic-system-prompt-sections --fork-session --forward-subagent-text -h --help --ide
		--include-hook-events --include-partial-messages --no-chrome --no-session-persistence -p --print
		--replay-user-messages --restricted --safe-mode --strict-mcp-config --tmux --verbose -v --version`,
	single: `--agent --agents --append-system-prompt --append-system-prompt-file --autocompact --debug-file --effort
		--environment --fallback-model --input-format --json-schema --max-budget-usd --model -n --name --output-format
		--permission-mode --permission-prompts --plugin-dir --plugin-url --remote-control-session-name-prefix
		--session-id --setting-sources --settings --system-prompt --system-prompt-file --system-prompt-snapshot`,
	optional: `--cloud -d --debug --from-pr --prompt-suggestions --remote-control -r --resume --teleport -w --worktree`,
	variadic: `--add-dir --allowedTools --allowed-tools --betas --disallowedTools --disallowed-tools --file
		--mcp-config --tools`,
	dropped: `-c --continue -r --resume --fork-session --session-id --from-pr --teleport --cloud --environment
		-w --worktree --tmux --file`,
}

var codexFlags = flagSyntax{
	boolean: `--strict-config --cloud --oss --approve-for-me --dangerously-bypass-approvals-and-sandbox --yolo
		--dangerously-bypass-hook-trust --worktree --search --no-alt-screen --no-daemon -h --help -V --version
		--last --all --include-non-interactive`,
	single: `-c --config --enable --disable --remote --remote-auth-token-env --env -m --model --local-provider
		-p --profile -s --sandbox -C --cd --add-dir -a --ask-for-approval`,
	variadic: `-i --image`,
	dropped:  `--last --all --include-non-interactive --worktree -i --image`,
}

var piFlags = flagSyntax{
	boolean: `-p --print -c --continue -r --resume --no-session -nt --no-tools -nbt --no-builtin-tools
		-ne --no-extensions --no-mcp -ns --no-skills -np --no-prompt-templates --no-themes -nc --no-context-files
		--verbose -a --approve -na --no-approve --offline -h --help -v --version`,
	single: `--provider --model --api-key --system-prompt --append-system-prompt --mode --session --session-id --fork
		--session-dir --agent-dir -n --name --models -t --tools -xt --exclude-tools --thinking -e --extension --skill
		--prompt-template --theme --use-theme --export --tui-mode`,
	optional: `--list-models`,
	dropped:  `-c --continue -r --resume --session --session-id --fork --api-key`,
}

var geminiFlags = flagSyntax{
	boolean: `-d --debug --skip-trust -s --sandbox -y --yolo --acp --experimental-acp -l --list-extensions --list-models
		--list-sessions --screen-reader --raw-output --accept-raw-output-risk -v --version -h --help`,
	single: `-m --model -p --prompt -i --prompt-interactive --approval-mode --session-file --session-id
		--delete-session -o --output-format
		--policy --admin-policy --allowed-mcp-server-names --allowed-tools -e --extensions --include-directories`,
	optional:      `-r --resume -w --worktree`,
	dropped:       `-r --resume --session-file --session-id -i --prompt-interactive -w --worktree`,
	booleanValues: true,
}

var opencodeFlags = flagSyntax{
	boolean: `-h --help -v --version --print-logs --pure --mdns -c --continue --fork --auto --mini --no-replay`,
	single: `--log-level --port --hostname --mdns-domain -m --model -s --session --prompt --agent
		--replay-limit`,
	variadic:      `--cors`,
	dropped:       `-c --continue -s --session --fork --prompt --password -p`,
	booleanValues: true,
}
