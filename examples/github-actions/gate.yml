# A two-minute gate for your own controller. Copy it to .github/workflows/, and set CONTROLLER.
# Its seed is fixed, so every build makes the same runs, as far as its two minutes reach.
# For code in Go, use go-test.yml.
name: morphsim gate

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

env:
  # The command that starts your controller.
  CONTROLLER: node mine.mjs

jobs:
  check:
    runs-on: ubuntu-latest
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v7
      # Whatever your controller needs to run.
      - uses: actions/setup-node@v7
        with:
          node-version: lts/*
      - uses: actions/setup-go@v7
        with:
          go-version: stable
          cache: false
      # Put a version in place of "latest", so that only your own changes can turn this red.
      - run: go install github.com/morphsim/morphsim/cmd/morphsim@latest
      # Commit a saved failure to failures/, and it is replayed on every build.
      - run: mkdir -p failures
      - run: morphsim check all --exec "mine=$CONTROLLER" --controller mine --time 2m --corpus failures --junit out/check.xml
      - name: Keep the failure
        if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v7
        with:
          name: morphsim
          path: out/
