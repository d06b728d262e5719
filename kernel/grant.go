package kernel

// A Signature is an Ed25519 signature of a digest.
type Signature []byte

// A Decision approves one exact proposal, for a time.
type Decision struct {
	Issuer    Principal `json:"issuer"`
	Proposal  Digest    `json:"proposal"`
	Scope     Scope     `json:"scope"`
	Expires   Time      `json:"expires"`
	Signature Signature `json:"signature"`
}

// Digest covers every field but the signature, and is what the issuer signs.
func (d *Decision) Digest() Digest {
	return make(canonical, 0, 160).text("morphsim/decision/1").
		text(string(d.Issuer)).digest(d.Proposal).scope(d.Scope).number(int64(d.Expires)).sum()
}

// A Mandate lets a subject act in a scope, for a time.
type Mandate struct {
	Issuer    Principal `json:"issuer"`
	Subject   Principal `json:"subject"`
	Scope     Scope     `json:"scope"`
	Expires   Time      `json:"expires"`
	Signature Signature `json:"signature"`
}

// Digest covers every field but the signature, and is what the issuer signs.
func (m *Mandate) Digest() Digest {
	return make(canonical, 0, 160).text("morphsim/mandate/1").
		text(string(m.Issuer)).text(string(m.Subject)).scope(m.Scope).number(int64(m.Expires)).sum()
}

// A Grant is a proposal with the authority to carry it out. It goes with every
// request to an owner, which checks it anew each time. Nobody changes one once it is in use.
type Grant struct {
	Proposal Proposal `json:"proposal"`
	Decision Decision `json:"decision"`
	Mandate  Mandate  `json:"mandate"`
}

// Request returns the request for one step of the plan, under its stable identity.
func (g *Grant) Request(step int) *Request {
	return g.request(step, g.Proposal.Plan[step].Verb)
}

// Cleanup returns the request for a verb of cleanup on the effect of one step.
func (g *Grant) Cleanup(step int, verb Op) *Request {
	request := g.request(step, verb)
	request.Resource = Identity(g.Decision.Proposal, step, g.Proposal.Plan[step].Verb)
	return request
}

func (g *Grant) request(step int, verb Op) *Request {
	return &Request{
		To: g.Proposal.Plan[step].Owner, Op: verb, Operation: Identity(g.Decision.Proposal, step, verb),
		Grant: g, Scope: g.Proposal.Scope, Step: step,
	}
}

// Successor returns the head that the proposal would make.
func (g *Grant) Successor() Head {
	expects := g.Proposal.Expects
	return Head{
		Scope: g.Proposal.Scope, Epoch: expects.Epoch + 1, Parent: expects.Digest,
		Proposal: g.Decision.Proposal, Decision: g.Decision.Digest(),
	}
}
