bug: Admission is taken as permission, and the module is installed with no approval.
scenario: capability
edits:
  - file: kernel/capability/stage.go
    find: |
      _, reason, step := enact(c, c.Runtime, OpInstall, installation)
    replace: |
      _, reason, step := installation, Reason(""), pending(nil)
  - file: kernel/capability/catalogue.go
    find: |
      module := c.installed[place{invocation.Task, invocation.Operation}]
    replace: |
      var module *admitted
      for _, candidate := range c.admitted {
        if candidate.report.Digest() == invocation.Admission {
          module = candidate
        }
      }
