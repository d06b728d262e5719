package kernel

// A Request is a call to an owner or to the store. Nobody changes one once it is sent.
type Request struct {
	To Address `json:"to"`
	Op Op      `json:"op"`

	// To an owner. A request with no Operation is a query, which has no effect.
	Operation OperationID `json:"operation,omitempty"`
	Grant     *Grant      `json:"grant,omitempty"`
	Scope     Scope       `json:"scope,omitzero"`
	Step      int         `json:"step,omitempty"`
	// Resource is set for cleanup only: the operation whose effect it acts on.
	Resource OperationID `json:"resource,omitempty"`
	Input    Payload     `json:"input,omitempty"`

	// To the journal. An append holds only if the journal has Revision records.
	Journal  JournalID `json:"journal,omitempty"`
	Revision int       `json:"revision,omitempty"`
	Record   *Record   `json:"record,omitempty"`

	// To the head: the successor to swap in, or the epoch of Scope from which to
	// read the lineage.
	Head *Head `json:"head,omitempty"`
	From Epoch `json:"from,omitempty"`
}

// About returns the request that reconciles or seals this one's identity.
func (r *Request) About(op Op) *Request {
	return &Request{To: r.To, Op: op, Operation: r.Operation, Grant: r.Grant, Scope: r.Scope, Step: r.Step}
}

// On returns this request of cleanup for the effect of a receipt. It names the effect
// by its identity and, for an owner that cannot find it by that, by the owner's own Result.
func (r *Request) On(made *Receipt) *Request {
	cleanup := *r
	cleanup.Resource, cleanup.Input = made.Operation, made.Result
	return &cleanup
}

// An Outcome is the gist of a reply.
type Outcome string

// The outcomes of a request. Only Applied and Refused are final.
const (
	Applied Outcome = "applied"
	Refused Outcome = "refused"
	Absent  Outcome = "absent"  // the owner has not seen the identity, so far
	Unknown Outcome = "unknown" // the owner cannot say
	NotYet  Outcome = "not_yet" // a precondition is unmet; ask again

	// Only an owner that keeps just some Promises gives these.
	Failed    Outcome = "error"     // it may or may not have had its effect
	Throttled Outcome = "throttled" // it had none; ask again after RetryAfter
)

// Final reports whether an outcome can never change.
func (o Outcome) Final() bool { return o == Applied || o == Refused }

// A Reply answers a request. It carries that request, and needs no other
// correlation: a late answer to an earlier attempt is as good as a prompt one.
type Reply struct {
	Request *Request `json:"-"`
	Outcome Outcome  `json:"outcome"`
	Reason  Reason   `json:"reason,omitempty"`
	// Receipt comes with an applied operation, Output with a query, Journal with
	// a load, and Lineage with a reading of the lineage.
	Receipt *Receipt `json:"receipt,omitempty"`
	Output  Payload  `json:"output,omitempty"`
	Journal Journal  `json:"journal,omitempty"`
	Lineage Lineage  `json:"lineage,omitempty"`
	// RetryAfter comes with Throttled.
	RetryAfter Time `json:"retry_after,omitempty"`
}

// Refuse returns the refusal of a request.
func (r *Request) Refuse(reason Reason) *Reply {
	return &Reply{Request: r, Outcome: Refused, Reason: reason}
}

// Answer returns a reply with nothing but an outcome, for the caller to add to.
func (r *Request) Answer(outcome Outcome) *Reply { return &Reply{Request: r, Outcome: outcome} }

// sameQuestion reports whether an answer to one request is an answer to the other.
func sameQuestion(a, b *Request) bool {
	switch {
	case a == b:
		return true
	case a.To != b.To || a.Operation != b.Operation:
		return false
	case a.Operation != "":
		return a.Grant.Decision.Proposal == b.Grant.Decision.Proposal
	case a.Head != nil && b.Head != nil:
		return *a.Head == *b.Head
	}
	return a.Op == b.Op && a.Input == b.Input && a.Scope == b.Scope && a.From == b.From
}
