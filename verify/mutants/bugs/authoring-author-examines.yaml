bug: The author may be the examiner.
scenario: authoring
edits:
  - file: kernel/capability/authoring.go
    find: |
      case examination.By == submission.By:
    replace: |
      case false:
