#!/usr/bin/env bash
# Runs the script of the chosen mode.
set -euo pipefail
# shellcheck source=.github/action/runner.sh
source "$(dirname "$0")/runner.sh"

[[ $INPUT_MODE == check || $INPUT_MODE == sync ]] ||
  fail "The input 'mode' is '$INPUT_MODE'; it must be 'check' or 'sync'."
git rev-parse --git-dir >/dev/null ||
  fail "Git cannot use a repository here. Run actions/checkout first, or set 'working-directory'."
exec bash "$(dirname "$0")/$INPUT_MODE.sh"
