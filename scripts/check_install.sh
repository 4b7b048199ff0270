#!/usr/bin/env bash
# Installs the committed source from a git URL and from `cargo package`, and runs each in an empty folder.
set -euo pipefail
root=$(realpath "$(dirname "$0")/..")
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
# One build folder for both, so that the dependencies are compiled once.
export CARGO_TARGET_DIR=${CARGO_TARGET_DIR:-$root/target}

cargo install --locked --git "file://$root" --root "$folder/git" make24
cargo package --locked --no-verify --manifest-path "$root/Cargo.toml" --target-dir "$folder"
tar -xzf "$folder"/package/make24-*.crate -C "$folder"
# This one shows that the package has every file, which needs no second optimised build.
cargo install --locked --path "$folder"/make24-*/ --root "$folder/crate" \
    --config profile.release.package.make24.opt-level=0

for source in git crate; do
    mkdir "$folder/$source/empty"
    (cd "$folder/$source/empty" && ../bin/make24 census && diff -r reports/classic "$root/reports/classic")
done
echo "check_install: both installed programs write the committed report"
