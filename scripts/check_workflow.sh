#!/usr/bin/env bash
# Runs the Snakemake workflow with one shard killed, and then the GNU parallel form.
# Usage: scripts/check_workflow.sh PATH/TO/make24
set -euo pipefail
make24=$(realpath "$1")
snakefile=$(realpath "$(dirname "$0")/../workflow/Snakefile")
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cd "$folder"

# Stands in for make24: it logs each call, and shard 3 dies the first time.
cat >flaky <<END
#!/usr/bin/env bash
echo "\$*" >>"$folder/calls"
if [[ "\$*" == *"--shard 3/4"* ]] && mkdir "$folder/died" 2>/dev/null; then kill -9 \$\$; fi
exec "$make24" "\$@"
END
chmod +x flaky

fail() {
    cat log >&2
    echo "check_workflow: $1" >&2
    exit 1
}

workflow() {
    : >calls
    snakemake -s "$snakefile" --cores 2 --keep-going \
        --config job="$1" shards=4 out=merged make24="$folder/flaky" "${@:2}" >log 2>&1
}

job="census --cards 5 --deck 1-9 --ops +-*"
workflow "$job" && fail "the run with a killed shard succeeded"
[[ ! -e merged ]] || fail "a result appeared without every shard"
workflow "$job" || fail "the rerun failed"
[[ $(grep -o -e '--shard [0-9/]*' calls) == "--shard 3/4" ]] || fail "the rerun did more than shard 3"
"$make24" census --cards 5 --deck 1-9 --ops '+-*' --out single >log
diff -r merged single

workflow "sweep --per-hand" && fail "another job replaced the results"
diff -r merged single
workflow "sweep --per-hand" replace=true || fail "another job could not replace the results"
"$make24" sweep --per-hand --out single --replace >log
diff -r merged single

snakemake -s "$snakefile" --cores 1 --dry-run --shared-fs-usage none --default-storage-provider none \
    >log 2>&1 && fail "the workflow would run without a shared file system"
grep -q "all its jobs share" log || fail "it failed for another reason"

parallel "$make24" sweep --per-hand --threads 1 --shard {}/4 --out shards/{} ::: $(seq 4) >log
"$make24" merge shards/* --out joined >log
diff -r joined single
echo "check_workflow: the rerun redid only the killed shard, and every merge equals a single run"
