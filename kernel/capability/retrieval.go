package capability

import (
	"github.com/morphsim/morphsim/kernel"
	"github.com/morphsim/morphsim/kernel/work"
)

// Retrieval meets a need from memory or, if memory has no record, with a generated
// candidate, which it then remembers. Either is reviewed, read and admitted alike.
type Retrieval struct {
	Site
	Generator kernel.Address
	// Owner is the principal whose records may serve, and who owns the new ones.
	Owner kernel.Principal
	// Lifetime is how long the record of a generated module stays fresh.
	Lifetime kernel.Time
}

// Acquire implements work.Acquirer.
func (r *Retrieval) Acquire(view *kernel.View, need *work.Need) (*work.Acquisition, kernel.Step) {
	return r.acquire(view, need, r.retrieve)
}

// A finding is the result of a search: the one eligible record, if there was any.
type finding struct {
	At     kernel.Time `json:"at"`
	Record *Record     `json:"record,omitempty"`
}

func (r *Retrieval) retrieve(c *cursor) pending {
	key := Key{Contract: c.contract, Owner: r.Owner, Scope: r.Scope, Profile: Metered}
	found, step := recall(c, SearchRecord, func() (finding, pending) { return c.search(key) })
	if step != nil {
		return step
	}
	artifact, step := r.candidate(c, found)
	if step != nil {
		return step
	}
	review, step := c.review(artifact)
	if step != nil {
		return step
	}
	admission, step := c.admit(review)
	if step != nil {
		return step
	}
	if !admission.passes() {
		return c.refuse(admission.Reason)
	}
	if step := c.install(artifact); step != nil {
		return step
	}
	if found.Record == nil {
		// The module is installed, so a refusal here costs only a later generation.
		record := Record{Key: key, Artifact: artifact, Expires: found.At + min(r.Lifetime, kernel.Never-found.At)}
		if _, _, step := enact(c, c.Memory, OpRemember, record); step != nil {
			return step
		}
	}
	return c.succeed(admission)
}

func (r *Retrieval) candidate(c *cursor, found finding) (Artifact, pending) {
	if found.Record != nil {
		return found.Record.Artifact, nil
	}
	submission, step := c.requestModule(r.Generator, OpGenerate, nil)
	return submission.Artifact, step
}

// search picks the one fresh record of the need's key, at the coordinator's own
// time. Memory that has records but not exactly one such is bad, not empty.
func (c *cursor) search(key Key) (finding, pending) {
	found := finding{At: c.view.Now}
	records, step := ask[[]Record](c, c.Memory, OpSearch, kernel.Encode(Query{Need: c.digest, Key: key}))
	if step != nil {
		return found, step
	}
	stale := false
	for i, record := range records {
		switch {
		case record.Key != key:
		case c.Trust.Lapsed(record.Expires, found.At):
			stale = true
		case found.Record != nil:
			return found, c.refuse(AmbiguousRecord)
		default:
			found.Record = &records[i]
		}
	}
	if stale && found.Record == nil {
		return found, c.refuse(StaleRecord)
	}
	return found, nil
}
