bug: A request is sent again while its outcome is unknown.
scenario: contention
edits:
  - file: kernel/coordinator_call.go
    find: |
      c.report(Status{Stage: Blocked}, out)
    replace: |
      c.send(request, requested, out)
