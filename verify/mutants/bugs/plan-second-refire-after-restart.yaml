bug: Mid-queries are counted in memory, so a restart allows a second refire.
scenario: plan
edits:
  - file: kernel/plan/ledger.go
    find: |
      for _, record := range journal[l.read:] {
    replace: |
      recovering := l.read == 0
      for _, record := range journal[l.read:] {
        if recovering && record.Type == findingRecord {
          l.row.forgotten = l.row.firings
        }
  - file: kernel/plan/ledger.go
    find: |
      firings int
    replace: |
      firings, forgotten int
  - file: kernel/plan/query.go
    find: |
      case r.firings >= maxFirings:
    replace: |
      case r.firings-r.forgotten >= maxFirings:
