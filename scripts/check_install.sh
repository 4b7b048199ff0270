#!/usr/bin/env bash
# Installs the committed source from a git URL and from `cargo package --locked --no-verify --manifest-path "$root/Cargo.toml" -p make24-core -p make24 --target-dir "$folder"
for crate in "$folder"/package/*.crate; do
    tar -xzf "$crate" -C "$folder"
done
# The packaged core stands in for the registry's. This shows that the packages have every file, which needs
# no second optimised build.
settings=(--config "patch.crates-io.make24-core.path='$(echo "$folder"/make24-core-*/)'"
    --config profile.release.package.make24.opt-level=0 --config profile.release.package.make24-core.opt-level=0)
(cd "$folder"/make24-[0-9]*/ && cargo update --quiet --workspace "${settings[@]}")
cargo install --locked --path "$folder"/make24-[0-9]*/ --root "$folder/crate" "${settings[@]}"

for source in git crate; do
    mkdir "$folder/$source/empty"
    (cd "$folder/$source/empty" && ../bin/make24 census && diff -r reports/classic "$root/reports/classic")
done
echo "check_install: both installed programs write the committed report"
