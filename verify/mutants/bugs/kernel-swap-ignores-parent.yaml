bug: A swap holds for any head of the same or a later epoch.
scenario: contention
edits:
  - file: kernel/head.go
    find: |
      h.Epoch == current.Epoch+1 && h.Parent == current.Digest()
    replace: |
      h.Epoch >= current.Epoch
