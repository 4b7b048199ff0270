#!/usr/bin/env bash
# Builds the committed source into a wheel from a git URL, installs that outside the checkout, and tests it
# against the given program. The `python` on the PATH has the packages of requirements.txt.
set -euo pipefail
root=$(realpath "$(dirname "$0")/..")
MAKE24=$(realpath "$1")
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cd "$folder"
export MAKE24 CARGO_TARGET_DIR=${CARGO_TARGET_DIR:-$root/target} PYTHONDONTWRITEBYTECODE=1
# The tests' own profile builds sooner, and checks its arithmetic.
export MATURIN_PEP517_ARGS='--profile dev'

python -m pip wheel --quiet --no-deps "git+file://$root"
python -m venv alone
alone/bin/pip install --quiet --no-index make24-*-cp310-abi3-*.whl
alone/bin/python -c 'import make24; assert len(make24.census().to_list()) == 495'

# Only now does that environment see the packages that the tests use.
packages='import sysconfig; print(sysconfig.get_path("purelib"))'
python -c "$packages" >"$(alone/bin/python -c "$packages")/tests.pth"
# stubtest wants a Literal of several words to be a Union at run time. test_types.py checks these instead.
echo 'make24\.(\w+\.)?(Verdict|FoundIn|State|Tier|Tag)' >literals.txt
alone/bin/python -m mypy.stubtest --mypy-config-file "$root/pyproject.toml" --allowlist literals.txt make24
alone/bin/python -m pytest --quiet -p no:cacheprovider "$root/python/tests"
