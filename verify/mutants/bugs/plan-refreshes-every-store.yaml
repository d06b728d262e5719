bug: Stores that did not change are refreshed too.
scenario: plan
edits:
  - file: kernel/plan/content.go
    find: |
      old != part.Digest {
    replace: |
      true {
