#!/usr/bin/env bash
# Starts one of the harness's programs:  start.sh MODULE [REQUIREMENTS...] -- [ARGUMENTS...]
# The first run installs requirements.txt and the other files named, outside the tranche, so that it still verifies.
# Set TIEOUT_HARNESS_PYTHON to an interpreter that has those packages, and nothing is installed.
set -euo pipefail

harness=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
module=$1
shift
requirements=("$harness/requirements.txt")
while [ "$1" != -- ]; do
  requirements+=("$harness/$1")
  shift
done
shift

fail() {
  printf '{"instance_id":null,"reconciliation":null,"diagnosis":null,"passed":null,"progress":null,"score":null,"error":"%s"}\n' "$1"
  echo "$1" >&2
  exit 2
}

python=${TIEOUT_HARNESS_PYTHON:-}
if [ -z "$python" ]; then
  base=
  for name in python3 python3.14 python3.13 python3.12 python3.11 "$(uv python find '>=3.11,<3.15' 2>/dev/null)"; do
    if "$name" -c 'import sys; sys.exit(not (3, 11) <= sys.version_info < (3, 15))' 2>/dev/null; then
      base=$name
      break
    fi
  done
  [ -n "$base" ] || fail "The harness needs Python 3.11 to 3.14 on PATH. Install one, or set TIEOUT_HARNESS_PYTHON to a Python that has its packages."

  version=$({ cat "$harness"/requirements*.txt "${requirements[@]}"; "$base" -VV; } | cksum | cut -d' ' -f1)
  environment=${XDG_CACHE_HOME:-$HOME/.cache}/tieout/harness-$version
  if [ ! -x "$environment/bin/python" ]; then
    echo "Installing the harness's packages in $environment" >&2
    mkdir -p "$(dirname "$environment")"
    # Runs that start together each build their own, and the link appears only once one is complete.
    building=$(mktemp -d "$environment.XXXXXX")
    trap 'rm -rf "$building"' EXIT # Also when a client that would not wait stops this.
    if ! { "$base" -m venv "$building" && "$building/bin/python" -m pip install --quiet "${requirements[@]/#/--requirement=}"; } >&2; then
      fail "The harness's packages could not be installed. Set TIEOUT_HARNESS_PYTHON to a Python that has them."
    fi
    trap - EXIT
    "$base" -c 'import os, sys; os.symlink(sys.argv[1], sys.argv[1] + ".link"); os.replace(sys.argv[1] + ".link", sys.argv[2])' \
      "$building" "$environment"
  fi
  python=$(cd "$environment" && pwd -P)/bin/python
fi

# -I keeps the caller's folder off the import path, and -B keeps compiled files out of the tranche.
exec "$python" -I -B -c 'import runpy, sys; sys.path.insert(0, sys.argv.pop(1)); runpy.run_module(sys.argv.pop(1), run_name="__main__")' \
  "$(dirname "$harness")" "$module" "$@"
