bug: An examination with one wrong answer passes.
scenario: authoring
edits:
  - file: kernel/capability/authoring.go
    find: |
      case !examination.passes():
    replace: |
      case examination.Passed < examination.Cases-1:
