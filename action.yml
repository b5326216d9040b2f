name: Pretrust
description: Report what a pull request makes editors, agents and git run.
inputs:
  policy:
    description: The path of a policy file. It is read from the base commit, never from the change under review.
    default: .github/pretrust-policy.json
  fail-on:
    description: error, warning, note, launch or never.
    default: warning
  base:
    description: The commit to compare with. With none, all is reported and no policy is read.
    default: ${{ github.event.pull_request.base.sha }}
outputs:
  sarif:
    description: The path of the SARIF report.
    value: ${{ steps.scan.outputs.sarif }}
runs:
  using: composite
  steps:
    - shell: bash
      working-directory: ${{ github.action_path }}
      run: npm ci --omit=dev --ignore-scripts --no-audit --no-fund && node scripts/build-cli.mjs
    - id: scan
      shell: bash
      env:
        POLICY: ${{ inputs.policy }}
        FAIL_ON: ${{ inputs.fail-on }}
        BASE: ${{ inputs.base }}
        EVENT_BASE: ${{ github.event.pull_request.base.sha }}
        EVENT_HEAD: ${{ github.event.pull_request.head.sha }}
      run: '"$GITHUB_ACTION_PATH/scripts/action.sh"'
