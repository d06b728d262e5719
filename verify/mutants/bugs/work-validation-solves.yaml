bug: A validation that finds its answer out of date has the problem solved again.
scenario: amendment
edits:
  - file: kernel/work/amendment.go
    find: |
      return fold.Write(VerdictRecord, Verdict{Change: change.ID, Way: Validation,
    replace: |
      if refusal := current.judge(l.history[id]); refusal != nil && refusal.Reason == DifferentProblem {
        return p.revise(change, Revision{Recompute: l.graph.Dependents(func(item *Item) bool { return item == current.item })})
      }
      return fold.Write(VerdictRecord, Verdict{Change: change.ID, Way: Validation,
