# A two-minute gate. Copy it to .github/workflows/.
# Its seed is fixed, so every build makes the same runs, as far as its two minutes reach.
name: morphsim gate

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-go@v5
        with:
          go-version: stable
      # Put a version in place of "latest", so that only your own changes can turn this red.
      - run: go install github.com/morphsim/morphsim/cmd/morphsim@latest
      # Commit a saved failure to failures/, and it is replayed on every build.
      - run: mkdir -p failures
      - run: morphsim check all --time 2m --corpus failures --out out/failures --junit out/check.xml
      - name: Keep the failure
        if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: morphsim
          path: out/
