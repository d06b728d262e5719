bug: Bytes of the right length are taken to be the reviewed ones.
scenario: capability
edits:
  - file: kernel/capability/stage.go
    find: |
      case kernel.DigestOf(code) != review.Artifact.Digest:
    replace: |
      case false:
