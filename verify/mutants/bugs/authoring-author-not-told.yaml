bug: An author is not told the failed verdicts.
scenario: authoring
edits:
  - file: kernel/capability/stage.go
    find: |
      Failures: failures}
    replace: |
      Failures: failures[:0]}
