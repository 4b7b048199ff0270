#!/usr/bin/env bash
# Holds make24-core to its promise: few crates, and no C.
set -euo pipefail
cd "$(dirname "$0")/.."
most=40
crates=$(cargo tree --locked --package make24-core --edges normal,build --prefix none | cut -d' ' -f1,2 | sort -u)
count=$(wc -l <<<"$crates")
if grep -E '^(cc|cmake|\S+-sys) ' <<<"$crates" || ((count > most)); then
    echo "check_core: it has $count crates; keep to $most, and to none that builds C" >&2
    exit 1
fi
echo "check_core: $count crates, and no C"
