bug: A coordinator sends under another's intent, as if nobody had yet.
scenario: verify/mutants/worlds/lookup.yaml
edits:
  - file: kernel/coordinator_try.go
    find: |
      return own != nil && (own.confirmed || own.Process != "")
    replace: |
      return own != nil || record != nil
