bug: Advice may hold any number of amendments.
scenario: amendment
edits:
  - file: kernel/work/seating/amendment.go
    find: |
      if len(amendments) > MaxAmendments {
    replace: |
      if len(amendments) < 0 {
