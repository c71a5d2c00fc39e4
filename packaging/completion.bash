# Bash completion for syncscope and syncscope-cli. The words come from the program itself.
# shellcheck shell=bash

# The names under one heading of `syncscope-cli list`.
_syncscope_names() {
  "${1%-cli}-cli" list --device cpu 2>/dev/null |
    awk -v heading="$2" '/^[^ ]/ { here = $1 == heading; row = 0 } here && row++ > 1 { print $1 }'
}

# The flags that a help text defines, without those that it only mentions.
_syncscope_flags() {
  awk '/^ +-/ { for (i = 1; $i ~ /^-/; i++) print $i }' | grep -oE -- '--[a-z][a-z-]*' | sort -u
}

_syncscope() {
  local program=$1 word=$2 before=$3 command=() words=""
  [[ $program == *-cli ]] && ((COMP_CWORD > 1)) && command=("${COMP_WORDS[1]}")
  # What follows -- is an audited program's own command line.
  [[ " ${COMP_WORDS[*]:0:COMP_CWORD} " == *" -- "* ]] && return

  if [[ $word == -* ]]; then
    words=$("$program" "${command[@]}" --help 2>/dev/null | _syncscope_flags)
  elif [[ $program == *-cli ]] && ((COMP_CWORD == 1)); then
    words=$("$program" --help | awk '/^[^ ]/ { here = tolower($1) ~ /^subcommands/ } here && /^  [a-z]/ { print $1 }')
  else
    case $before in
      --by) words="range module operator line kernel" ;;
      --cache) words="hot cold rotate" ;;
      --group) words="kernels timers" ;;
      --metric) words="time bandwidth flops error speedup" ;;
      --unit) words="ns us ms s" ;;
      --decimal) words="point comma" ;;
      --timers | --rank-by) words=$(_syncscope_names "$program" timers) ;;
      --tests | --against) words=$(_syncscope_names "$program" workloads) ;;
      -*) ;;
      *)
        [[ ${command[*]} == sweep ]] && words=$(_syncscope_names "$program" workloads)
        [[ ${command[*]} == pitfall ]] && words="all $(_syncscope_names "$program" pitfalls)"
        ;;
    esac
  fi
  # In a list between commas, only the last name is completed.
  mapfile -t COMPREPLY < <(compgen -P "${word%"${word##*,}"}" -W "$words" -- "${word##*,}")
}

complete -o default -F _syncscope syncscope syncscope-cli
