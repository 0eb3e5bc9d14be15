#!/usr/bin/env bash
# Serves one task's tools over MCP, on standard input and output. See --help.
. "$(dirname "${BASH_SOURCE[0]}")/start.sh" harness.serve requirements-serve.txt -- "$@"
