bug: A step is handed to a person while its request may still take effect. Only the spec forbids that.
scenario: verify/mutants/worlds/nothing.yaml
edits:
  - file: kernel/settle.go
    find: |
      if p.Now < over {
    replace: |
      if p.Lookup && p.Now < over {
