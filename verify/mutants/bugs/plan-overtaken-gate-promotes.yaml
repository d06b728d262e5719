bug: A gate whose swap lost to a rival archives its candidate anyway.
scenario: plan
edits:
  - file: kernel/plan/gate.go
    find: |
      case *accepted != head:
    replace: |
      case false:
