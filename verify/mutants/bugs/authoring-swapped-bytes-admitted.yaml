bug: The bytes that were examined are not checked again when they are read for admission.
scenario: authoring
edits:
  - file: kernel/capability/stage.go
    find: |
      case kernel.DigestOf(code) != review.Artifact.Digest:
    replace: |
      case trial == OpExamine && kernel.DigestOf(code) != review.Artifact.Digest:
