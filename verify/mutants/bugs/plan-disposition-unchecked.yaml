bug: A row exits with nothing said of its tests.
scenario: plan
edits:
  - file: kernel/plan/exit.go
    find: |
      stated.Tests == "" ||
    replace: |
      false ||
