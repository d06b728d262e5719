bug: Of two complete measurements that differ, the later counts.
scenario: inventory
edits:
  - file: kernel/inventory/claim.go
    find: |
      if len(verdict.Evidence) > 0 &&
    replace: |
      if len(verdict.Evidence) < 0 &&
