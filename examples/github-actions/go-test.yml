# Searches ordinary Go code on each change, as in the README's "Find a bug in ordinary code".
# Copy it to .github/workflows/. Its go.mod must require a version of morphsim, in place of a local replace.
name: morphsim go test

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-go@v7
        with:
          go-version-file: go.mod
      # A violation fails this step, and its log has the timeline.
      - run: go test ./...
      # Commit the saved failure where it was, and every later build tries it first.
      - name: Keep the failure
        if: ${{ failure() }}
        uses: actions/upload-artifact@v7
        with:
          name: morphsim-failures
          path: "**/testdata/failures/"
