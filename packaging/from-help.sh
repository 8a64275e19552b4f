#!/bin/sh
# Writes the man page and the completions of bash and zsh from the program's own help.
# usage: from-help.sh PROGRAM FOLDER
set -eu
program=$1
folder=$2

commands_in() {
    sed -n '/^Usage:.* COMMAND /,/^$/s/^  \([a-z][a-z-]*\)  .*/\1/p'
}

options_in() {
    sed -n -e 's/^  \(-.\), \(--[a-z0-9-]*\).*/\1 \2/p' -e 's/^      \(--[a-z0-9-]*\).*/\1/p'
}

# Calls $1 with each command's full name and its help, from the command in the other arguments down.
each_command() (
    visit=$1
    shift
    help=$("$program" "$@" --help)
    "$visit" "cellwarp${*:+ $*}" "$help"
    for command in $(printf '%s\n' "$help" | commands_in); do
        each_command "$visit" "$@" "$command"
    done
)

man_section() {
    printf '.SS %s\n.nf\n' "$1"
    printf '%s\n' "$2" | sed -e 's/\\/\\e/g' -e 's/-/\\-/g' -e "s/'/\\\\(aq/g" -e 's/\^/\\(ha/g' -e 's/^/\\\&/'
    echo .fi
}

case_of_words() {
    printf "    '%s') next_commands='%s' next_options='%s' ;;\n" "$1" \
        "$(printf '%s\n' "$2" | commands_in | xargs)" "$(printf '%s\n' "$2" | options_in | xargs)"
}

{
    printf '.TH CELLWARP 1 "" "%s"\n' "$("$program" --version)"
    printf '.SH NAME\ncellwarp \\- cellular automata on CPU vectors and CUDA\n'
    printf '.SH SYNOPSIS\n.B cellwarp\n.IR COMMAND " [" OPTION ...]\n.SH COMMANDS\n'
    each_command man_section
    printf '.SH SEE ALSO\nThe manual, in share/doc/cellwarp under the same prefix as this page.\n'
} >"$folder/cellwarp.1"

cases=$(each_command case_of_words)
# For both shells: sets `next_commands` and `next_options` to what may follow the words given.
offers="_cellwarp_offers() {
    case \$1 in
$cases
    *) return 1 ;;
    esac
}

_cellwarp_follow() {
    local name=cellwarp word
    _cellwarp_offers cellwarp
    next_options='--help --version'
    for word; do
        name=\"\$name \$word\"
        _cellwarp_offers \"\$name\" || break
    done
}"

cat >"$folder/cellwarp.bash" <<END
$offers

_cellwarp() {
    local next_commands next_options
    _cellwarp_follow "\${COMP_WORDS[@]:1:COMP_CWORD-1}"
    [[ \$2 == -* ]] && next_commands=\$next_options
    mapfile -t COMPREPLY < <(compgen -W "\$next_commands" -- "\$2")
}
complete -o default -F _cellwarp cellwarp
END

cat >"$folder/_cellwarp" <<END
#compdef cellwarp
$offers

local next_commands next_options
_cellwarp_follow "\${(@)words[2,CURRENT-1]}"
[[ \$PREFIX == -* ]] && next_commands=\$next_options
compadd -- \${=next_commands} || { compset -P 1 '(--*=|image:)'; _files; }
END
