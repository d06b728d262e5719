bug: An answer to an earlier problem validates if it happens to fit the current one.
scenario: amendment
edits:
  - file: kernel/work/amendment.go
    find: |
      if !slices.ContainsFunc(made.Arguments,
    replace: |
      if broken != nil && !slices.ContainsFunc(made.Arguments,
