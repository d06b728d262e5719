bug: A bundle holds lessons that an earlier gate has promoted.
scenario: plan
edits:
  - file: kernel/plan/gate.go
    find: |
      l.lessons[l.bundled:]
    replace: |
      l.lessons
