bug: An effect is asked for as soon as its intent is sent to the store, before it is durable.
scenario: contention
edits:
  - file: kernel/coordinator.go
    find: |
      c.append(step.record, out)
    replace: |
      c.append(step.record, out)
      if step.record.Type == IntentRecord {
        ahead := View{Journal: append(slices.Clip(c.view.Journal), step.record), Now: c.view.Now}
        if next := c.protocol.Next(&ahead); next.kind == effectStep {
          out.Send(next.request)
        }
      }
