package kernel

import "slices"

// This file keeps a coordinator's copy of its journal true. The copy is always a
// prefix of the stored journal, and appends are conditional on its length, so a
// stale coordinator can repeat a journalled step but never begin another.

func (c *Coordinator) load(out *Commands) {
	c.call = Step{}
	c.send(&Request{To: Store, Op: Load, Journal: c.journal}, loading, out)
}

func (c *Coordinator) onLoaded(reply *Reply) {
	if c.activity != loading || reply.Outcome != Applied || len(reply.Journal) < len(c.view.Journal) {
		return
	}
	if len(reply.Journal) > len(c.view.Journal) {
		c.view.Journal, c.view.answers = slices.Clip(reply.Journal), nil
	}
	c.activity = idle
}

func (c *Coordinator) append(record *Record, out *Commands) {
	c.call = Step{}
	if record.Attempt != nil {
		c.view.tries.propose(record)
	}
	c.report(Status{Stage: Working}, out)
	c.send(&Request{To: Store, Op: Append, Journal: c.journal, Revision: len(c.view.Journal), Record: record}, appending, out)
}

// onAppended adopts the record that the store names, which after a retry need not
// be the one last sent. A refusal may be a conflict with its own earlier write.
func (c *Coordinator) onAppended(reply *Reply, out *Commands) {
	if reply.Request.Revision != len(c.view.Journal) {
		return
	}
	switch {
	case reply.Outcome == Applied && c.activity == appending:
		c.view.Journal, c.view.answers = append(c.view.Journal, reply.Request.Record), nil
		c.activity = appended
		if record := reply.Request.Record; record.Attempt != nil && c.view.tries != nil {
			c.view.tries.confirm(record)
		}
	case reply.Outcome == Refused && c.activity == appending:
		c.load(out)
	}
}
