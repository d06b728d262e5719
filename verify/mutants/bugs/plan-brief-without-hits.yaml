bug: The workspace is not told of the hits of a mid-query.
scenario: plan
edits:
  - file: kernel/plan/exit.go
    find: |
      Steers: row.steers, Hits: row.hits
    replace: |
      Steers: row.steers
