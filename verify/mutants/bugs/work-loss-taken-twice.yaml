bug: A second observation of one loss recomputes its branch again.
scenario: continuation
edits:
  - file: kernel/work/continuation.go
    find: |
      case slices.Contains(p.ledger.lost, resource):
    replace: |
      case resource == "":
