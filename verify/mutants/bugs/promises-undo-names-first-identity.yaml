bug: An undo names the first identity of its step, though a later one had the effect.
scenario: verify/mutants/worlds/sealing.yaml
edits:
  - file: kernel/message.go
    find: |
      cleanup.Resource, cleanup.Input = made.Operation, made.Result
    replace: |
      cleanup.Input = made.Result[:0]
