bug: A module is read though it is longer than its review allows.
scenario: capability
edits:
  - file: kernel/capability/stage.go
    find: |
      case artifact.Length > review.Budget:
    replace: |
      case false:
