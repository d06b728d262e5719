bug: A query takes all that a source gives.
scenario: plan
edits:
  - file: kernel/plan/query.go
    find: |
      min(len(*hits), p.Plan.MaxHits)
    replace: |
      len(*hits)
