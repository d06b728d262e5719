bug: An owner that cannot say what happened is taken to have refused.
scenario: contention
edits:
  - file: kernel/coordinator_call.go
    find: |
      case Applied, Refused:
    replace: |
      case Applied, Refused, Unknown:
  - file: kernel/coordinator_call.go
    find: |
      case Unknown:
        c.report(Status{Stage: Blocked}, out)
    replace: ""
