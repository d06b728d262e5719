bug: A late answer to an earlier append is taken for the answer to the latest one.
scenario: contention
edits:
  - file: kernel/coordinator_journal.go
    find: |
      if reply.Request.Revision != len(c.view.Journal) {
        return
      }
    replace: ""
