# A fake coding agent. It reports its state by OSC 7501, and adds each prompt to a file.
report() { printf '\033]7501;state=%s:app=fake:msg=%s\033\\' "$1" "$(printf %s "$2" | base64 | tr -d '\n')"; }

if [ "$1" = untrusted ]; then
	report blocked 'trust this folder?'
	read -r _
fi
report idle
while read -r prompt; do
	report working
	printf '%s\n' "$prompt" >>prompts
	case $prompt in
	risky)
		report blocked 'may I build?'
		read -r _
		report working
		report blocked 'may I deploy?'
		read -r _
		report working
		;;
	hang) read -r _ ;;
	fail) report error overloaded; continue ;;
	crash) exit 3 ;;
	reveal) prompt=$(cat secret) ;;
	esac
	echo "did $prompt"
	report done
done
