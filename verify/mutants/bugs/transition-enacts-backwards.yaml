bug: The effects are made from the last to the first, so no reservation covers them.
scenario: contention
edits:
  - file: kernel/transition/enact.go
    find: |
      request := p.steps[i].effect
    replace: |
      request := p.steps[len(p.steps)-1-i].effect
