#!/usr/bin/env bash
# Builds fresh clones of a revision and of HEAD side by side, and prints the CPU time of each.
# Usage: scripts/compare_builds.sh REVISION [FOLDER to keep the clones in]
set -euo pipefail
root=$(realpath "$(dirname "$0")/..")
folder=${2:-$(mktemp -d)}
[[ $# -gt 1 ]] || trap 'rm -rf "$folder"' EXIT
unset CARGO_TARGET_DIR
TIMEFORMAT='%U %S'

build() {
    git clone --quiet "$root" "$folder/$1"
    cd "$folder/$1"
    git checkout --quiet --detach "$(git -C "$root" rev-parse "$2")"
    cargo fetch --quiet --locked
    { time cargo run --quiet --release --locked -- census >/dev/null 2>&3; } 3>&2 2>"$folder/$1.time"
    git diff --exit-code --stat reports
}

build before "$1" &
before=$!
(build after HEAD)
wait "$before"
cat "$folder/before.time" "$folder/after.time" | awk -v name="$1" '
    { seconds[NR] = $1 + $2 }
    END { printf "%s: %.0f s; HEAD: %.0f s; ratio %.2f\n", name, seconds[1], seconds[2], seconds[2] / seconds[1] }'
