bug: A problem whose conditions contradict each other goes to the solver.
scenario: amendment
edits:
  - file: kernel/work/seating/problem.go
    find: |
      names != nil {
    replace: |
      len(names) < 0 {
