#!/usr/bin/env bash
# Times a newcomer's first commands in fresh clones of a revision and of HEAD, one after the other.
# Usage: scripts/compare_builds.sh REVISION [run|pip|test]...
set -euo pipefail
root=$(realpath "$(dirname "$0")/..")
revision=$1
shift
[[ $# -gt 0 ]] || set -- run pip test
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
unset CARGO_TARGET_DIR
TIMEFORMAT='%R %U %S'

# Prints the elapsed, user and system seconds.
measure() (
    rm -rf "$folder/clone"
    git clone --quiet "$root" "$folder/clone"
    cd "$folder/clone"
    git checkout --quiet --detach "$(git -C "$root" rev-parse "$1")"
    cargo fetch --quiet --locked
    case $2 in
    run) command=(cargo run --release --locked -- census) ;;
    pip) python3 -m venv .venv && command=(.venv/bin/pip install .) ;;
    test) command=(cargo test --locked) ;;
    esac
    { time "${command[@]}" >"$folder/log" 2>&1; } 2>&1 || { cat "$folder/log" >&2 && exit 1; }
)

for what in "$@"; do
    before=$(measure "$revision" "$what")
    after=$(measure HEAD "$what")
    awk -v what="$what" '{ printf "%s: elapsed %.0f s against %.0f s (%.2f); CPU %.0f s against %.0f s (%.2f)\n",
        what, $4, $1, $4 / $1, $5 + $6, $2 + $3, ($5 + $6) / ($2 + $3) }' <<<"$before $after"
done
