name: Pretrust
on: pull_request
permissions:
  # The upload needs this in a private repository.
  actions: read
  contents: read
  security-events: write
jobs:
  scan:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - id: pretrust
        uses: your-org/pretrust@v0.3.0
      - if: always() && steps.pretrust.outputs.sarif
        uses: github/codeql-action/upload-sarif@v4
        with:
          sarif_file: ${{ steps.pretrust.outputs.sarif }}
