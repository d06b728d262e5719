bug: A call that times out is taken to have failed.
scenario: contention
edits:
  - file: kernel/coordinator_call.go
    find: |
      if !begun {
    replace: |
      if begun && step.kind == effectStep && c.activity == requested {
        c.view.answers = append(slices.Clip(c.view.answers), step.request.Refuse(Withdrawn))
        c.take(c.protocol.Next(&c.view), false, out)
        return
      }
      if !begun {
