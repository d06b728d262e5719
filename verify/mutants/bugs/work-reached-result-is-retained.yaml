bug: A result may be listed to be kept, though the change reaches it.
scenario: retained
edits:
  - file: kernel/work/retention.go
    find: |
      case !remains || slices.Contains(recompute, claim.Item):
    replace: |
      case !remains:
