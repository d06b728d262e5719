bug: A winner names its reservation as the resource that it holds.
scenario: mission
edits:
  - file: kernel/transition/commit.go
    find: |
      s.runsJobs {
    replace: |
      s != nil {
