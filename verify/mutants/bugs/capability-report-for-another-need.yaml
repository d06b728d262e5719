bug: A report on the right bytes is taken, whichever need it names.
scenario: capability
edits:
  - file: kernel/capability/stage.go
    find: |
      report.Subject != review.Subject ||
    replace: |
      report.Artifact != review.Artifact ||
