bug: Closing asks about an open intent and believes "absent", where it must seal it.
scenario: contention
edits:
  - file: kernel/coordinator_call.go
    find: |
      c.send(step.request.About(Seal), reconciling, out)
    replace: |
      c.send(step.request.About(Reconcile), reconciling, out)
  - file: kernel/coordinator_call.go
    find: |
      case Absent:
    replace: |
      case Absent:
        if c.call.kind == sealStep {
          c.onAnswer(request.Refuse(Withdrawn), out)
        }
