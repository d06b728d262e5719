bug: Bytes of the wrong length are refused for their digest.
scenario: capability
edits:
  - file: kernel/capability/stage.go
    find: |
      case len(code) != review.Artifact.Length:
    replace: |
      case len(code) > review.Artifact.Length:
