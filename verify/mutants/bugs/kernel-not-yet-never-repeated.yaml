bug: After "not yet" the coordinator waits for an answer that will not come.
scenario: contention
edits:
  - file: kernel/coordinator_call.go
    find: |
      c.activity = deferred
    replace: |
      c.activity = deferred
      out.StopTimer(onlyTimer)
