name: Pretrust, every repository
on:
  schedule:
    - cron: '0 3 * * 1'
permissions: {}
jobs:
  scan:
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        repository: [your-org/api, your-org/web]
    steps:
      - uses: actions/checkout@v7
        with:
          repository: ${{ matrix.repository }}
          # Needs to read contents and write security events in each repository.
          token: ${{ secrets.FLEET_TOKEN }}
          persist-credentials: false
      - id: pretrust
        uses: your-org/pretrust@v0.3.0
        with:
          fail-on: never
      - name: Upload to that repository's code scanning
        if: always() && steps.pretrust.outputs.sarif
        env:
          GH_TOKEN: ${{ secrets.FLEET_TOKEN }}
          REPOSITORY: ${{ matrix.repository }}
          SARIF: ${{ steps.pretrust.outputs.sarif }}
        run: |
          gzip -c "$SARIF" | base64 -w0 | gh api "repos/$REPOSITORY/code-scanning/sarifs" \
            -f "commit_sha=$(git rev-parse HEAD)" -f "ref=$(git symbolic-ref HEAD)" -F sarif=@-
