#!/usr/bin/env bash
# The GitHub Action's work. It runs in the checkout of the change under review.
set -euo pipefail

work=$(mktemp -d "${RUNNER_TEMP:-/tmp}/pretrust.XXXXXX")
scan=(node "$(dirname "$0")/../dist/cli/pretrust.cjs" scan . --fail-on "${FAIL_ON:-warning}")
if [ -n "${GITHUB_REPOSITORY:-}" ]; then scan+=(--repository "$GITHUB_REPOSITORY"); fi
# A runner that is used again must not lend its user's decisions.
export PRETRUST_HOME="$work/state"

# A file or a folder, as it is in the base.
copy_from_base() {
  git --literal-pathspecs ls-tree -r -z --name-only "$BASE" -- "$1" | while IFS= read -r -d '' file; do
    mkdir -p "$work/base/$(dirname "$file")"
    git cat-file blob "$BASE:./$file" >"$work/base/$file"
  done
}

# The event's base can be older than what GitHub merged the pull request into. The policy is read from the base, so a
# parent of HEAD counts only if GitHub made HEAD: the author chooses the parents of any other commit.
if [[ -n ${BASE:-} && $BASE == "${EVENT_BASE:-$BASE}" && ${GITHUB_REF:-} =~ ^refs/pull/[0-9]+/merge$ &&
  $(git rev-parse HEAD) == "${GITHUB_SHA:-}" ]]; then
  # Read from the commit itself, since a shallow clone hides its parents.
  read -ra parents <<<"$(git cat-file commit HEAD | sed -n '1,/^$/s/^parent //p' | tr '\n' ' ')"
  if [[ ${#parents[@]} == 2 && ${parents[1]} == "${EVENT_HEAD:-${parents[1]}}" ]]; then BASE=${parents[0]}; fi
fi

if [ -n "${BASE:-}" ]; then
  git cat-file -e "$BASE^{commit}" 2>/dev/null || git fetch --quiet --depth=1 --end-of-options origin "$BASE"
  # A partial clone fetches the base's versions of the changed files for this, which a scan would not do.
  git diff --no-ext-diff --no-textconv --shortstat "$BASE" HEAD -- >/dev/null || true
  scan+=(--base-rev "$BASE")
  if [ -n "${POLICY:-}" ] && git cat-file -e "$BASE:./$POLICY" 2>/dev/null; then
    copy_from_base "$POLICY"
    scan+=(--policy "$work/base/$POLICY")
    advisories=$(sed -n 's/.*"advisories"[[:space:]]*:[[:space:]]*"\([^"/][^"]*\)".*/\1/p' "$work/base/$POLICY")
    if [ -n "$advisories" ]; then copy_from_base "$(dirname "$POLICY")/$advisories"; fi
  fi
fi

echo "sarif=$work/pretrust.sarif" >>"${GITHUB_OUTPUT:-/dev/null}"
"${scan[@]}" --format sarif >"$work/pretrust.sarif" || true
"${scan[@]}" --format markdown >>"${GITHUB_STEP_SUMMARY:-/dev/null}" || true
"${scan[@]}"
