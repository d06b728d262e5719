bug: Every row has a mid-query.
scenario: plan
edits:
  - file: kernel/plan/query.go
    find: |
      Trigger: nothingFound}, !r.found
    replace: |
      Trigger: nothingFound}, !r.found || r.firings == 0
