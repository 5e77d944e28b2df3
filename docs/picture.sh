#!/usr/bin/env bash
# Takes the README's picture: magmux in kitty, with two real Claude Codes whose model is the mock.
# It needs Linux with kitty, Xvfb, ImageMagick, and the fonts JetBrains Mono and Symbola. Run it as: task picture
set -euo pipefail
repository=$(cd "$(dirname "$0")/.." && pwd)
declare -r repository picture=${1:-$repository/docs/picture.png} theme=${2:-dark}
scratch=$(mktemp -d)
declare -r scratch
declare -a started=()
trap 'kill "${started[@]}"; wait; rm -rf "$scratch"' EXIT

cat >"$scratch/playbook.json" <<'END'
[
  {"Cue": "rate limiter", "Replies": [
    {"Text": "I'll check what the notes say first.", "Call": {"name": "Bash", "arguments": {"command": "wc -l notes.txt"}}},
    {"Text": "The limiter refills its bucket **before** it reads the clock, so a burst gets one request too many.\n\n1. Read the clock first, in `Allow`.\n2. Cap the bucket at `burst`.\n3. Add a test that fires 100 requests at once.\n\nShall I make the change?"}]},
  {"Cue": "migration", "Replies": [
    {"Text": "I'll start with an empty file.", "Call": {"name": "Bash", "arguments": {"command": "touch 042_orders.sql"}}}]}
]
END
echo "PATH=$repository/.build:\$PATH PS1='\[\e[36m\]shop\[\e[m\] ❯ '" >"$scratch/.bash_profile"

declare -A colors=([dark]="#121212 #e4e4e4" [light]="#ffffff #1c1c1c")
read -r background foreground <<<"${colors[$theme]}"
exec {display}< <(exec Xvfb -displayfd 1 -screen 0 2600x1500x24 2>/dev/null)
started+=($!)
read -r number <&"$display"
export DISPLAY=:$number PATH="$repository/.build:$PATH" MAGMUX_SOCK_DIR=$scratch MAGMUX_SOCK=$scratch/magmux-shop.sock
export MAGMUX_CONFIG=/dev/null XDG_STATE_HOME=$scratch SHELL=/bin/bash

claude="exec offline run -playbook $scratch/playbook.json claude --permission-mode manual --allowedTools 'Bash(wc:*)'"
kitty --config NONE -o font_family="JetBrains Mono" -o font_size=15 -o background="$background" -o foreground="$foreground" \
  -o remember_window_size=no -o initial_window_width=160c -o initial_window_height=36c -o window_padding_width=10 \
  --directory "$repository" magmux --id shop --layout tall --no-idle-done -e "$claude" --label api -e "$claude" --label db 2>/dev/null &
started+=($!)
until magmux list >/dev/null 2>&1; do sleep 0.1; done

magmux open --cwd "$scratch" --env "HOME=$scratch" -- bash -l >/dev/null
magmux ask api "Why does the rate limiter let bursts through?" >/dev/null
magmux ask db "Write the migration for orders" >/dev/null 2>&1 || true # it ends blocked, at a question
magmux wait db --text "Do you want to proceed" >/dev/null
magmux run 3 "magmux panes is:blocked" >/dev/null
magmux wait 3 --quiet 1 >/dev/null
import -window root -trim +repage "PNG8:$picture"
magmux kill >/dev/null
