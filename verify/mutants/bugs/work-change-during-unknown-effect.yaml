bug: A change is made while the outcome of an effect is unknown.
scenario: continuation
edits:
  - file: kernel/work/task.go
    find: |
      case l.attempt != nil && l.attempt.intended:
    replace: |
      case l.attempt != nil && l.attempt.intended && len(p.asked(view)) == 0:
  - file: kernel/work/task.go
    find: |
      len(open) > 0 && l.unsettled == 0 {
    replace: |
      len(open) > 0 {
