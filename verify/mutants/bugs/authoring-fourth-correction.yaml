bug: An author gets one correction too many.
scenario: authoring
edits:
  - file: kernel/capability/authoring.go
    find: |
      for len(failures) <= MaxCorrections {
    replace: |
      for len(failures) <= MaxCorrections+1 {
