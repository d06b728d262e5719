bug: An entry leaves out the lesson of the row before it.
scenario: plan
edits:
  - file: kernel/plan/entry.go
    find: |
      Lessons: l.lessons,
    replace: |
      Lessons: l.lessons[:max(len(l.lessons)-1, 0)],
