# Turns a header's declarations, one a line, into C statements that print them.

function without_parameter_names(text,    start, parameters) {
    start = match(text, /\([^()]*\);?$/)
    parameters = substr(text, start)
    gsub(/ ?[A-Za-z_][A-Za-z0-9_]*,/, ",", parameters)
    if (parameters !~ /^\(void\)/)
        sub(/ ?[A-Za-z_][A-Za-z0-9_]*\)/, ")", parameters)
    sub(/\( /, "(", parameters)
    return substr(text, 1, start - 1) parameters
}

function print_fields(line,    names, count, i, name, type) {
    if (match(line, /\(\*[A-Za-z0-9]+\)/)) {
        name = substr(line, RSTART + 2, RLENGTH - 3)
        printf "FIELD(%s, %s, \"%s\");\n", record, name, without_parameter_names(line)
        return
    }
    gsub(/\[[^]]*\]/, "", line)
    count = split(line, names, ", ")
    match(names[1], /[A-Za-z0-9_]+$/)
    type = substr(names[1], 1, RSTART - 1)
    names[1] = substr(names[1], RSTART)
    sub(/ $/, "", type)
    for (i = 1; i <= count; i++) {
        sub(/^\*/, "", names[i])
        printf "FIELD(%s, %s, \"%s\");\n", record, names[i], type
    }
}

{ sub(/;$/, "") }

/^typedef struct [A-Za-z]+ \{/ { record = $3; grows = 0; next }
record && /^\}/ { if (!grows) printf "FIXED(%s);\n", record; record = ""; next }
record { grows = grows || $0 == "size_t size"; print_fields($0); next }

/\} [A-Za-z]+$/ { printf "FIXED(%s);\n", $NF; next }
/^typedef .*\)$/ { printf "puts(\"%s\");\n", without_parameter_names($0); next }
/^typedef [^{]*$/ { printf "puts(\"%s\");\n", $0; next }
sub(/^(__attribute__\(\(visibility\("default"\)\)\)|TCFFT_API) /, "") {
    printf "puts(\"call %s\");\n", without_parameter_names($0)
}
