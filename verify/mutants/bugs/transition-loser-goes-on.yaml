bug: A loss before the intent to commit does not stop the plan.
scenario: contention
edits:
  - file: kernel/transition/transition.go
    find: |
      case kernel.LostRecord, kernel.AbortRecord, kernel.RetireRecord:
    replace: |
      case kernel.LostRecord, kernel.AbortRecord, kernel.RetireRecord:
        for i := range p.steps {
          if intent, _ := view.Journal.Operation(p.steps[i].effect); intent == nil && admitted && record.Type == kernel.LostRecord {
            _, next := view.Enact(p.steps[i].effect)
            return next
          }
        }
