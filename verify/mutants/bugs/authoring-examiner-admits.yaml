bug: The examiner may be the one who admits.
scenario: authoring
edits:
  - file: kernel/capability/authoring.go
    find: |
      (admission.By == submission.By || admission.By == examination.By)
    replace: |
      admission.By == submission.By
