bug: A request that is found absent is sent again under a new identity.
scenario: contention
edits:
  - file: kernel/coordinator_call.go
    find: |
      c.send(request, requested, out)
    replace: |
      again := *request
      again.Operation += "#again"
      c.send(&again, requested, out)
