bug: An expected head is known if its epoch is the latest, whatever its digest.
scenario: contention
edits:
  - file: kernel/transition/admit.go
    find: |
      latest.Ref() != proposal.Expects
    replace: |
      latest.Epoch != proposal.Expects.Epoch
