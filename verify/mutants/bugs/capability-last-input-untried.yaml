bug: Admission counts the last input as passed without trying it.
scenario: capability
edits:
  - file: kernel/host/wasm/trial.go
    find: |
      for _, input := range cases {
    replace: |
      verdict.Passed++
      for _, input := range cases[:len(cases)-1] {
