# For .gitlab-ci.yml. The Markdown summary is linked from the merge request.
pretrust:
  image: node:24
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  variables:
    PRETRUST_SOURCE: git+https://gitlab.example.com/your-org/pretrust.git#v0.3.0
  before_script:
    # Installed outside the checkout, so that the change under review has no say in it.
    - (mkdir -p /tmp/pretrust && cd /tmp/pretrust && npm install --prefix . "$PRETRUST_SOURCE")
    - export PATH="/tmp/pretrust/node_modules/.bin:$PATH"
  script:
    - base="$CI_MERGE_REQUEST_DIFF_BASE_SHA"
    - git cat-file -e "$base" || git fetch --depth=1 origin "$base"
    - flags="--rev HEAD --base-rev $base --repository=$CI_PROJECT_PATH"
    - if git cat-file blob "$base:.gitlab/pretrust-policy.json" > /tmp/pretrust-policy.json; then flags="$flags --policy /tmp/pretrust-policy.json"; fi
    - pretrust scan $flags --format markdown > pretrust.md || true
    - pretrust scan $flags
  artifacts:
    when: always
    expose_as: Pretrust
    paths: [pretrust.md]
