# An hour's search each night. Copy it to .github/workflows/.
# The seed is the workflow run's id, so each night tries new schedules and a re-run tries the same ones.
name: morphsim nightly

on:
  schedule:
    - cron: "23 2 * * *"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  search:
    runs-on: ubuntu-latest
    timeout-minutes: 80
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-go@v5
        with:
          go-version: stable
      # Use the same version as the gate.
      - run: go install github.com/morphsim/morphsim/cmd/morphsim@latest
      - run: morphsim check all --time 1h --seed $GITHUB_RUN_ID --out out/failures --junit out/check.xml
      - name: Keep the failure
        if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: morphsim
          path: out/
          retention-days: 90
