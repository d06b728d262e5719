bug: A freeze that meets a failing store throws away a sound attempt.
scenario: plan
edits:
  - file: kernel/plan/exit.go
    find: |
      })}, ContentChanged)
    replace: |
      })}, ContentChanged)
      if last := l.row.tries[effect{Workspace, Freeze, kernel.Encode(Frozen{Row: row.ID, Content: l.row.content})}]; last != nil && last.request != nil {
        if _, outcome := view.Journal.Operation(last.request); outcome != nil {
          frozen = outcome
        }
      }
