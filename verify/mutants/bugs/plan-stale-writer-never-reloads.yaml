bug: A coordinator whose question is out of date asks it again for ever.
scenario: plan
edits:
  - file: kernel/plan/protocol.go
    find: |
      kernel.Reload()
    replace: |
      kernel.Retry()
