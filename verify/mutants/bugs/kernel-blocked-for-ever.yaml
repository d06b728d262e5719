bug: A blocked coordinator stops asking.
scenario: contention
edits:
  - file: kernel/coordinator_call.go
    find: |
      c.report(Status{Stage: Blocked}, out)
    replace: |
      c.report(Status{Stage: Blocked}, out)
      out.StopTimer(onlyTimer)
