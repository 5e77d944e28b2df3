# Zsh reads this as its .zshenv. It gives ZDOTDIR back, so that the other startup files are
# the user's, marks where each command's output starts and ends, and reports the directory.

[[ ${ZDOTDIR:t} == magmux-zsh-* ]] && command -p rm -rf -- "$ZDOTDIR"
if [[ -n $MAGMUX_LENT ]]; then ZDOTDIR=${MAGMUX_LENT#?}; else unset ZDOTDIR; fi
unset MAGMUX_LENT

# The inner braces keep these out of `set -x`.
__magmux_precmd() {
	{
		builtin printf '\e]133;D;%s;aid=magmux%s\a\e]133;A\a' $? $$ >/dev/tty
		__magmux_report_directory
		__magmux_hook
	} 2>/dev/null
}

__magmux_preexec() {
	{
		builtin printf '\e]133;C;aid=magmux%s\a' $$ >/dev/tty
		__magmux_hook
	} 2>/dev/null
}

# A directory with a control character in its name is reported as unknown.
__magmux_report_directory() {
	builtin emulate -L zsh
	builtin printf '\e]7;file://%s\a' "${${PWD:#*[[:cntrl:]]*}//\%/%25}" >/dev/tty
}

__magmux_first_prompt() {
	builtin emulate -L zsh
	builtin eval "${MAGMUX_RESTORE_LOGIN_PATH-}"
	__magmux_precmd
}

# This runs around every command, as anything may assign to these variables.
__magmux_hook() {
	builtin emulate -L zsh
	builtin typeset -ga precmd_functions preexec_functions
	precmd_functions=(__magmux_precmd ${precmd_functions:#__magmux_precmd})
	preexec_functions=(${preexec_functions:#__magmux_preexec} __magmux_preexec)
	# Zsh prints this after the output and before any hook. If it is exported,
	# the test of SHLVL keeps a child shell from printing our part.
	builtin local end="%$((SHLVL + 1))(L..%{"$'\e]133;D;%?;aid=magmux'$$$'\a%})'
	[[ $PROMPT_EOL_MARK == *$end* ]] || builtin typeset -g PROMPT_EOL_MARK=$end${PROMPT_EOL_MARK-%B%S%#%s%b}
}

# A scheduled command runs just before the first prompt, whatever the startup files do to the hooks.
if zmodload zsh/sched 2>/dev/null; then sched +0 __magmux_first_prompt; else precmd_functions+=(__magmux_precmd); fi

if [[ -r ${ZDOTDIR-$HOME}/.zshenv ]]; then source "${ZDOTDIR-$HOME}/.zshenv"; fi
