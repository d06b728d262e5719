# An hour's search of your own controller each night, on four machines. Copy it to .github/workflows/, and set CONTROLLER.
# The seed is the workflow run's id, so each night tries new schedules and a re-run tries the same ones.
name: morphsim nightly

on:
  schedule:
    - cron: "23 2 * * *"
  workflow_dispatch:

permissions:
  contents: read

env:
  # The command that starts your controller.
  CONTROLLER: node mine.mjs

jobs:
  search:
    runs-on: ubuntu-latest
    timeout-minutes: 80
    strategy:
      fail-fast: false
      matrix:
        shard: [0, 1, 2, 3]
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
      # Use the same version as the gate.
      - run: go install github.com/morphsim/morphsim/cmd/morphsim@latest
      - run: morphsim check all --exec "mine=$CONTROLLER" --controller mine --time 1h --seed "$GITHUB_RUN_ID" --shard "$SHARD" --junit out/check.xml
        env:
          SHARD: ${{ matrix.shard }}/4
      - name: Keep the failure
        if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v7
        with:
          name: morphsim-${{ matrix.shard }}
          path: out/
          retention-days: 90
