bug: The approver is asked again after it has said no.
scenario: capability
edits:
  - file: kernel/capability/effect.go
    find: |
      case approved.Denied:
    replace: |
      case approved.Denied && c.Retries < 0:
