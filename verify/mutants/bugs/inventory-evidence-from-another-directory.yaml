bug: A measurement of another directory counts for the claim.
scenario: inventory
edits:
  - file: kernel/inventory/protocol.go
    find: |
      || job.Path != p.Claim.Path {
    replace: |
      {
