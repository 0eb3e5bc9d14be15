#!/usr/bin/env bash
# Runs an agent on one task and prints its result. See --help.
. "$(dirname "${BASH_SOURCE[0]}")/start.sh" harness -- "$@"
