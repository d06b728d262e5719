bug: An amendment may replace a protected condition.
scenario: amendment
edits:
  - file: kernel/work/seating/amendment.go
    find: |
      if indexOf(p.Protected, name) >= 0 { return refuse(ProtectedTouched, name) }
    replace: |
      if at := indexOf(p.Protected, name); at >= 0 {
        p.Protected = slices.Replace(slices.Clone(p.Protected), at, at+1, amendment.Condition)
        return nil
      }
