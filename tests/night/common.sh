# shellcheck shell=bash
# What the scripts of this folder share: a scratch folder with four accepted models, as the current folder.
set -euo pipefail
root=$(realpath "$(dirname "$0")/../..")
export PLUMBLINE=${PLUMBLINE:-$root/build/plumbline}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

fail() {
    echo "FAILED: $*" >&2
    exit 1
}

# expect CODE WORDS COMMAND... runs the command, which must exit with that code and print those words.
expect() {
    local wanted=$1 words=$2 code=0
    shift 2
    "$@" >printed 2>&1 || code=$?
    if [ "$code" != "$wanted" ] || ! { [ -z "$words" ] || grep -qF -- "$words" printed; }; then
        cat printed >&2
        fail "$* gave $code; expected $wanted and \"$words\""
    fi
    echo "ok: exit $code $(grep -m1 -F -- "$words" printed || true)"
}

accept_four_models() {
    mkdir "the models"
    cp "$root"/examples/{pendulum,collision}.yaml "$root"/references/{driven_crank,gear_pairs}.yaml "the models"
    expect 0 "All 4 models passed" "$PLUMBLINE" verify "the models" -o night
    expect 0 "4 accepted" "$PLUMBLINE" accept night --baseline baseline --reason "the first night"
}

change_a_model() {
    sed -i 's/length: 0.5,/length: 0.501,/' "the models/pendulum.yaml"
}

# Writes ./losing, a plumbline that is killed when it is given shard 2 of 3.
write_losing_program() {
    cat >losing <<END
#!/bin/sh
case "\$*" in *"--shard 2/3"*) kill -9 \$\$ ;; esac
exec "$PLUMBLINE" "\$@"
END
    chmod +x losing
}

# three_nights RECIPE: a quiet night, a lost shard, and a changed model.
three_nights() {
    accept_four_models
    write_losing_program
    expect 0 "PASS: All 4 models passed. Nothing is new" "$1" "the models" baseline night 3
    [ -s night/pendulum/note.html ] || fail "the merged folder lacks a note"
    expect 3 "shard 2 of 3 is missing" env PLUMBLINE="$PWD/losing" "$1" "the models" baseline night 3
    change_a_model
    expect 1 "1 newly in trouble, 1 fixed and 1 edited" "$1" "the models" baseline night 3
}
