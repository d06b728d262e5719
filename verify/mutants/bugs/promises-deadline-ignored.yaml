bug: A coordinator that wakes from a pause sends under an intent whose deadline has passed.
scenario: verify/mutants/worlds/lookup.yaml
edits:
  - file: kernel/settle.go
    find: |
      leave := mine && p.Now < p.latest.Attempt.Deadline
    replace: |
      leave := mine
