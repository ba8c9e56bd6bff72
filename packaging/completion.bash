# shellcheck shell=bash
# Bash completion for Weft. The words come from each program's --help, so they cannot go stale.

# Prints the words that may complete $2, for the program $1 with the arguments $3 and $4 before it.
_weft_words() {
    local program=$1 word=$2 command=${3:-}
    if [[ ${program##*/} != weft ]]; then
        [[ $word == -* ]] || return 0
        local help
        help=$("$program" --help | sed -n '/^WEFT OPTIONS/,$ s/^  -/-/p')
        sed -nE 's/^(-[-a-z]+=)([a-z]+(\|[a-z]+)+).*/\1 \2/p' <<<"$help" | tr '|' ' ' |
            awk -v word="$word" 'index(word, $1) == 1 { for (i = 2; i <= NF; i++) print $1 $i }'
        [[ $word == *=* ]] || tr ' ' '\n' <<<"$help" | grep -oE '^-[-+A-Za-z0-9]+=?'
        "$program" "--autocomplete=${word/=/=,}" | cut -f1 | sed "/^[^-]/ s|^|${word%%=*}=|"
    elif [[ -z $command ]]; then
        "$program" --help | sed -nE 's/^  ([a-z]+) .*/\1/p'
    elif [[ $word == -* ]]; then
        "$program" "$command" --help | sed -nE 's/^  (-[-a-z]+=?).*/\1/p'
    elif [[ $command == explain ]]; then
        "$program" explain | cut -c1-5
    elif [[ $command == report && -z ${4:-} ]]; then
        "$program" report --help | sed -nE 's/^  ([a-z]+)  .*/\1/p'
    fi
} 2>/dev/null

# Bash takes `=` for the end of a word, so the line is split again here.
_weft() {
    local line=${COMP_LINE:0:COMP_POINT} before match
    local word=${line##*[[:space:]]}
    read -ra before <<<"${line%"$word"}"
    COMPREPLY=()
    while read -r match; do
        [[ -n $match && $match == "$word"* ]] || continue
        [[ $word == *=* && $COMP_WORDBREAKS == *=* ]] && match=${match#*=}
        COMPREPLY+=("$match")
    done < <(_weft_words "$1" "$word" "${before[@]:1:2}")
    if [[ ${#COMPREPLY[@]} == 1 && ${COMPREPLY[0]} == *= ]]; then
        compopt -o nospace 2>/dev/null
    fi
    return 0
}

complete -o default -F _weft weft weftcc weftc++ weftfc
