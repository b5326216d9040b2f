#!/usr/bin/env bash
# The GitHub Action's work. It runs in the checkout of the change under review.
set -euo pipefail

work=$(mktemp -d "${RUNNER_TEMP:-/tmp}/pretrust.XXXXXX")
scan=(node "$(dirname "$0")/../dist/cli/pretrust.cjs" scan . --fail-on "${FAIL_ON:-warning}")
# A runner that is used again must not lend its user's decisions.
export PRETRUST_HOME="$work/state"

if [ -n "${BASE:-}" ]; then
  git cat-file -e "$BASE^{commit}" 2>/dev/null || git fetch --quiet --depth=1 --end-of-options origin "$BASE"
  # Not `git archive`, which leaves out what the repository marks as export-ignore.
  GIT_INDEX_FILE="$work/index" git read-tree "$BASE^{tree}"
  mkdir "$work/base"
  GIT_INDEX_FILE="$work/index" git --work-tree="$work/base" checkout-index --all
  scan+=(--base "$work/base")
  if [ -f "$work/base/${POLICY:-}" ]; then scan+=(--policy "$work/base/$POLICY"); fi
fi

echo "sarif=$work/pretrust.sarif" >>"${GITHUB_OUTPUT:-/dev/null}"
"${scan[@]}" --format sarif >"$work/pretrust.sarif" || true
"${scan[@]}" --format markdown >>"${GITHUB_STEP_SUMMARY:-/dev/null}" || true

# The report quotes the change, which must not be able to give the runner commands.
token=$(node -p 'crypto.randomUUID()')
echo "::stop-commands::$token"
trap 'echo "::$token::"' EXIT
"${scan[@]}"
