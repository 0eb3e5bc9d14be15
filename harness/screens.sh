#!/usr/bin/env bash
# Records and replays episodes, and opens a task's back office. See --help.
. "$(dirname "${BASH_SOURCE[0]}")/start.sh" harness.screens screens/requirements.txt -- "$@"
