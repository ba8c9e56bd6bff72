#compdef weft weftcc weftc++ weftfc
# Zsh completion for Weft. It asks for the same words as bash's, which is installed beside it.
local shared=${functions_source[_weft]:A:h:h:h}/bash-completion/completions/weft
local -a matches=(${(f)"$(bash -c 'source "$0" && _weft_words "$@"' \
    $shared $words[1] "$PREFIX" $words[2,CURRENT-1])"})
compadd -S '' -- ${(M)matches:#*=}
compadd -- ${matches:#*=}
[[ $PREFIX == -*=* ]] && compset -P '*='
[[ $PREFIX == -* ]] || _files
