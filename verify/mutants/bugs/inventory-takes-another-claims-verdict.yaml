bug: A claim that the grant is not for shares the journal of the one that it is for.
scenario: inventory
edits:
  - file: kernel/inventory/protocol.go
    find: |
      if p.checkProposal() != "" {
    replace: |
      if false {
