bug: A child that is to be retained is queued, run and charged with the rest.
scenario: retained
edits:
  - file: kernel/work/retention.go
    find: |
      return p.revise(change, Revision{Graph: change.Graph, Recompute: recompute})
    replace: |
      for _, claim := range change.Retain {
        recompute = append(recompute, claim.Item)
      }
      return p.revise(change, Revision{Graph: change.Graph, Recompute: recompute})
