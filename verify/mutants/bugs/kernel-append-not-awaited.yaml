bug: A record counts as durable as soon as it is sent to the store.
scenario: contention
edits:
  - file: kernel/coordinator_journal.go
    find: |
      Record: record}, appending, out)
    replace: |
      Record: record}, appending, out)
      if record.Type == IntentRecord {
        c.view.Journal, c.view.answers, c.activity = append(c.view.Journal, record), nil, idle
      }
