package kernel

// Promises are what one owner guarantees, where that is less than the kernel otherwise
// assumes. The zero Promises are none at all. Any owner's refusal is for good, and its
// cleanup is safe to repeat.
type Promises struct {
	// Deduplication is how long after it first sees an identity a repeat gets the first
	// answer and has no effect. With Never, that does not end.
	Deduplication Time `json:"deduplication"`
	// Lookup says that it can be asked to reconcile. The answer may be LookupAge old.
	Lookup    bool `json:"lookup"`
	LookupAge Time `json:"lookup_age"`
	// Sealing says that an identity has no new effect once it is sealed.
	Sealing bool `json:"sealing"`
	// KeepsErrors says that an error may be stored like any answer, so that asking again never settles it.
	KeepsErrors bool `json:"keeps_errors"`
	// Fences says that what it activates or attaches runs jobs, and is checkpointed and fenced.
	Fences bool `json:"fences,omitempty"`
}

// Terms say what a coordinator may rely on. An owner that they do not name keeps every promise.
type Terms struct {
	Owners map[Address]Promises `json:"owners"`
	// LongestDelay is how long after the step that sent it a request can still take
	// effect. 0 is no bound, and then neither a finite Deduplication nor a lookup that
	// finds nothing settles anything.
	LongestDelay Time `json:"longest_delay"`
	// LongestOutage is how long errors can last that are not stored.
	LongestOutage Time `json:"longest_outage"`
	// Copies says that one request may arrive twice. That it was throttled then does not show that it had no effect.
	Copies bool `json:"copies,omitempty"`
}

// Of returns an owner's promises, if the terms name it. They may be nil.
func (t *Terms) Of(owner Address) (promises Promises, named bool) {
	if t != nil {
		promises, named = t.Owners[owner]
	}
	return promises, named
}

// An Attempt is the leave that an intent gives its writer, and nobody else, to send a request.
type Attempt struct {
	// At is when it was written. From Deadline on, nothing is sent under it.
	At       Time `json:"at"`
	Deadline Time `json:"deadline"`
	// Process names its writer.
	Process string `json:"process,omitempty"`
}

// Among tells a coordinator, before it starts, of owners that keep only some promises.
// No clock is further than skewBound from the true time. process tells this coordinator
// from any other of its journal, and may be empty.
func (c *Coordinator) Among(terms *Terms, skewBound Time, process string) {
	c.view.tries = &tries{terms: terms, timeout: c.timeout, margin: 2 * skewBound, process: process}
}

// Promised reports whether an owner keeps only the promises that the coordinator was told of.
func (v *View) Promised(owner Address) bool {
	if v.tries == nil {
		return false
	}
	_, named := v.tries.terms.Owners[owner]
	return named
}
