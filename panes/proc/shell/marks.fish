# Fish runs this after its startup files. It marks where each command's output starts and ends,
# and reports the directory.

eval "$MAGMUX_RESTORE_LOGIN_PATH"
set -e MAGMUX_MARKS

function __magmux_end
    builtin printf '\e]7;file://%s\a' (string escape --style=url -- $PWD) >/dev/tty
    builtin printf '\e]133;D;%s;aid=magmux%s\a\e]133;A\a' $argv[1] $fish_pid$argv[2] >/dev/tty
end

function __magmux_first_prompt --on-event fish_prompt
    functions -e __magmux_first_prompt
    __magmux_end '' ''
end

function __magmux_preexec --on-event fish_preexec
    set -g __magmux_generation $status_generation
    builtin printf '\e]133;C;aid=magmux%s\a' $fish_pid >/dev/tty
end

function __magmux_postexec --on-event fish_postexec
    set -l code $status
    # Some commands, such as set, succeed by leaving the last one's status as it is.
    if set -q status_generation; and test "$status_generation" = "$__magmux_generation"
        set code 0
    end
    __magmux_end $code ''
end

# A line with a syntax error has no status, and stays in the editor.
function __magmux_posterror --on-event fish_posterror
    __magmux_end '' ';kept=1'
end
