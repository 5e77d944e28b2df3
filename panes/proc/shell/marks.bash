# Bash reads this in place of its startup files. It runs those, and then marks where each
# command's output starts and ends, and reports the directory. It has to work in bash 3.2.
#
# The user may export PROMPT_COMMAND, PS0 or PS2, so what is added to them only
# names variables that are not exported, and does nothing in a child shell.

# Any command would replace PIPESTATUS before the user's PROMPT_COMMAND reads it. So that is put
# in a group, and the mark is printed while the group's redirection is expanded, by a subshell.
__magmux_open=$'{ # magmux\n'
__magmux_close=$'\n{ :; } 2>/dev/null; } <&0$({ eval "${__magmux_before-exit $?}" && :; } &>/dev/null)'
__magmux_last='{ eval "${__magmux_after-}"; } 2>/dev/null'
__magmux_before='__magmux_before_prompt $?'
__magmux_after='__magmux_after_prompt $?'
__magmux_start=$'\e]133;C;aid=magmux'$$$'\a'
__magmux_more=$'\e]133;A;k=s;aid=magmux'$$$'\a'
__magmux_options=
((BASH_VERSINFO[0] * 100 + BASH_VERSINFO[1] >= 404)) || __magmux_options=';starts=0'

# A directory with a control character in its name is reported as unknown.
__magmux_end() {
	local directory=${PWD-}
	[[ $directory != *[[:cntrl:]]* ]] || directory=
	builtin printf '\e]7;file://%s\a\e]133;D;%s;aid=magmux%s\a\e]133;A\a' \
		"${directory//\%/%25}" "$1" "$$$__magmux_options" >/dev/tty
}

# The status is the command's own only if nothing has run ahead of the group.
__magmux_is_group_first() {
	[[ ${PROMPT_COMMAND-} == "$__magmux_open"*"$__magmux_close"* ]]
}

__magmux_before_prompt() {
	if __magmux_is_group_first; then __magmux_end "$1"; fi
	return "$1"
}

# Bash gives the command's status to each element of an array.
__magmux_after_prompt() {
	if __magmux_is_group_first; then
		:
	elif [[ ${PROMPT_COMMAND[1]+set} || ${PROMPT_COMMAND%%"$__magmux_last"*} != *[![:space:]]* ]]; then
		__magmux_end "$1"
	else
		__magmux_end ''
	fi
	__magmux_hook
}

__magmux_preexec_prompt() {
	__magmux_end $?
	__magmux_hook
}

# This runs at every prompt, as anything may assign to these variables.
__magmux_hook() {
	local start='${__magmux_start-}' more='\[${__magmux_more-}\]' own=${PROMPT_COMMAND-}
	builtin shopt -q promptvars || start=$__magmux_start more="\\[$__magmux_more\\]"
	[[ ${PS0-} == *"$start"* ]] || PS0=${PS0-}$start
	[[ ${PS2-} == *"$more"* ]] || PS2=${PS2-}$more

	# bash-preexec must be first and last itself, and has a list for others.
	if [[ ${PROMPT_COMMAND[*]-} == *__bp_* ]]; then
		[[ ${precmd_functions[*]-} == *__magmux_* ]] ||
			precmd_functions=(__magmux_preexec_prompt ${precmd_functions[@]+"${precmd_functions[@]}"})
		return
	fi
	PROMPT_COMMAND=$own # so that an array has a first element for the user to assign to
	# Without a hook of the user's, the last one is also the first, and no subshell is needed.
	local all=${PROMPT_COMMAND[*]-}
	if [[ ${all//"$__magmux_last"/} == *[![:space:]]* ]] && ! __magmux_is_group_first; then
		if [[ $own == *"$__magmux_open"*"$__magmux_close"* ]]; then
			own=${own//"$__magmux_close"/$'\n:'}
			own=${own//"$__magmux_open"/}
		fi
		own=${own#"$__magmux_last"[;$'\n']}
		PROMPT_COMMAND=$__magmux_open${own//"$__magmux_last"/:}$__magmux_close
	fi
	if [[ ${PROMPT_COMMAND[*]-} == *"$__magmux_last"* ]]; then
		return
	elif ((BASH_VERSINFO[0] * 100 + BASH_VERSINFO[1] >= 501)) && [[ ${PROMPT_COMMAND@a} != *x* ]]; then
		PROMPT_COMMAND+=("$__magmux_last") # outlives an assignment, which sets only the first element
	else
		PROMPT_COMMAND=${PROMPT_COMMAND:+$PROMPT_COMMAND$'\n'}$__magmux_last
	fi
}

# A login shell takes no --rcfile, so it was started in POSIX mode to read ENV.
if [[ ${ENV-} == /dev/fd/* && ${MAGMUX_LENT+set} ]]; then
	set +o posix
	shopt -u inherit_errexit 2>/dev/null
	[[ ${HISTFILE-} == ~/.sh_history ]] && HISTFILE=~/.bash_history
	[[ ${MAILCHECK-} == 600 ]] && MAILCHECK=60
	if [[ $MAGMUX_LENT ]]; then ENV=${MAGMUX_LENT#=}; else unset ENV; fi
	unset MAGMUX_LENT
fi

if [[ -z ${__magmux_login-} ]]; then
	if [[ -e ~/.bashrc ]]; then . ~/.bashrc; fi
else
	if [[ -e /etc/profile ]]; then . /etc/profile; fi
	if [[ -e ~/.bash_profile ]]; then
		. ~/.bash_profile
	elif [[ -e ~/.bash_login ]]; then
		. ~/.bash_login
	elif [[ -e ~/.profile ]]; then
		. ~/.profile
	fi
	eval "${MAGMUX_RESTORE_LOGIN_PATH-}"
fi

__magmux_hook
