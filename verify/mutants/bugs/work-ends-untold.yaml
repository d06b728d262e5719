bug: A task ends as soon as nothing can run.
scenario: retained
edits:
  - file: kernel/work/task.go
    find: |
      if view.Told(kernel.RetireSignal) {
    replace: |
      if view.Told(kernel.RetireSignal) || len(l.verdicts) == 0 {
