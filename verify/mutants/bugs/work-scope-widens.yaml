bug: A later graph may use a resource that the first did not.
scenario: retained
edits:
  - file: kernel/work/retention.go
    find: |
      return other.uses(use.Resource) })
    replace: |
      return true || other.uses(use.Resource) })
