bug: A transition ends without listing the identity that it could not settle.
scenario: verify/mutants/worlds/nothing.yaml
edits:
  - file: kernel/transition/close.go
    find: |
      outcome.Type == kernel.DoubtRecord
    replace: |
      outcome.Type == kernel.EndingRecord
