bug: An append that lost to another coordinator counts as written.
scenario: contention
edits:
  - file: kernel/coordinator_journal.go
    find: |
      case reply.Outcome == Applied && c.activity == appending:
    replace: |
      case c.activity == appending:
