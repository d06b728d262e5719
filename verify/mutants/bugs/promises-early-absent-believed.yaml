bug: An answer to a lookup that was asked too early is believed once the wait is over.
scenario: verify/mutants/worlds/lookup.yaml
edits:
  - file: kernel/settle.go
    find: |
      || t.absent.Input != lookup.Input:
    replace: |
      :
