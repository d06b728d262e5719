package contention

import (
	"slices"

	"github.com/morphsim/morphsim/kernel"
	"github.com/morphsim/morphsim/kernel/transition"
	"github.com/morphsim/morphsim/scenarios/fixture"
	"github.com/morphsim/morphsim/scenarios/world"
	"github.com/morphsim/morphsim/sim"
	"github.com/morphsim/morphsim/sim/trace"
)

// auditor is a second issuer, which some runs trust.
var auditor = fixture.NewSigner("auditor")

// A variety draws the inputs of a searched run. Each kind is on in a share of runs,
// and there for some of the proposals, since a proposal that no run has had before costs
// three operations on signatures. With the plainest choices it changes nothing.
type variety struct {
	// wary says that the controller may be handed what it has to turn down unasked.
	wary bool
	// These are nil in a run in which they are off.
	shapes, policies, expiries, issuers sim.Stream
	long                                longPlan
	terms                               *kernel.Terms
	// named gives each process a name of its own under the terms.
	named bool
	// exactClocks declares that no clock is off, so that a judge knows each bound of time to the tick.
	exactClocks bool
	// uncached has coordinators verify signatures as they do outside a simulation.
	uncached bool
	capacity int
}

// A longPlan is the first proposal's, if it has effects.
type longPlan struct {
	effects      int
	filler, last kernel.Op
	// alone gives it a mission of its own, where no rival cuts it short.
	alone bool
}

// verbs are those that may follow a reservation.
var verbs = []kernel.Op{kernel.Enrol, kernel.Activate, kernel.Announce, kernel.Attach, kernel.Assign}

func drawVariety(setup *world.Setup, choices sim.Source) variety {
	v := variety{wary: setup.Controller.Wary}
	inOneOf := func(runs uint64, name string) sim.Stream {
		if stream := choices.Stream(name); sim.OneIn(stream, runs) {
			return stream
		}
		return nil
	}
	v.shapes, v.policies, v.expiries, v.issuers = inOneOf(8, "drawn plans"), inOneOf(5, "policies"), inOneOf(10, "expiries"), inOneOf(10, "issuers")
	if stream := inOneOf(48, "long plan"); stream != nil {
		v.long = drawLongPlan(stream, v.wary)
	}
	if stream := inOneOf(16, "capacity"); stream != nil {
		v.capacity = sim.Between(stream, 1, 3)
	}
	if !v.wary {
		return v
	}
	if stream := inOneOf(8, "terms"); stream != nil {
		v.terms, v.named = drawTerms(stream), sim.OneIn(stream, 2)
	}
	v.uncached = inOneOf(64, "uncached signatures") != nil
	v.exactClocks = !setup.Suffers(trace.Skew) && inOneOf(2, "exact clocks") != nil
	return v
}

func drawLongPlan(stream sim.Stream, wary bool) longPlan {
	const most = transition.MaxEffects
	lengths := []int{9, 17, 33, most - 1, most, most, most}
	if wary {
		lengths = append(lengths, most+1)
	}
	return longPlan{
		effects: sim.Pick(stream, lengths), filler: sim.Pick(stream, []kernel.Op{kernel.Enrol, kernel.Announce}),
		last: sim.Pick(stream, verbs[:3]), alone: sim.OneIn(stream, 3),
	}
}

// drawTerms names some owners as if they were weaker, with the promises that they do keep.
// The kernel then takes its other way to each effect, and lets those owners have verbs of their own.
func drawTerms(stream sim.Stream) *kernel.Terms {
	terms := &kernel.Terms{Owners: map[kernel.Address]kernel.Promises{}}
	for _, owner := range owners {
		if !sim.OneIn(stream, 3) {
			terms.Owners[owner] = kernel.Promises{Deduplication: kernel.Never, Lookup: true, Sealing: true, Fences: true}
		}
	}
	return terms
}

// sometimes reports whether a kind of draw applies to this proposal.
func sometimes(stream sim.Stream) bool { return stream != nil && sim.OneIn(stream, 2) }

// drawPlan gives a proposal a plan with or without a budget, which has room to spare, just enough, or for a wary controller too little.
func (d *director) drawPlan(proposal *kernel.Proposal) {
	stream := d.shapes
	reserves, needed := !sim.OneIn(stream, 4), int64(0)
	proposal.Plan = proposal.Plan[:1]
	for range sim.Pick(stream, []int{1, 0, 1, 2, 2, 3, 3, 4}) {
		var units int64
		if reserves {
			units = sim.Between[int64](stream, 0, 2)
		}
		proposal.Plan, needed = append(proposal.Plan, d.effect(sim.Pick(stream, verbs), units)), needed+units
	}
	spare := []int64{0, 0, 1}
	if d.wary {
		spare = append(spare, -1)
	}
	if proposal.Budget = 0; reserves {
		proposal.Budget = max(needed+sim.Pick(stream, spare), 1)
	}
	proposal.Plan[0].Units = proposal.Budget
	switch flawed := d.wary && sim.OneIn(stream, 4); {
	case flawed && (reserves || d.terms == nil) && sim.OneIn(stream, 2):
		proposal.Plan = slices.Insert(proposal.Plan, sim.Between(stream, 1, len(proposal.Plan)), proposal.Plan[0])
	case reserves || flawed: // with no budget, the reservation is a flaw
	case d.wary || len(proposal.Plan) > 1:
		proposal.Plan = proposal.Plan[1:]
	default:
		proposal.Plan[0] = d.effect(kernel.Enrol, 0)
	}
}

func (d *director) lengthen(proposal *kernel.Proposal) {
	if d.long.alone {
		head := kernel.Genesis(kernel.Scope{Tenant: proposal.Scope.Tenant, Mission: "long"})
		proposal.Scope, proposal.Expects = head.Scope, head.Ref()
	}
	proposal.Budget, proposal.Plan = 1, []kernel.Effect{d.effect(kernel.Reserve, 1)}
	for range d.long.effects - 2 {
		proposal.Plan = append(proposal.Plan, d.effect(d.long.filler, 0))
	}
	proposal.Plan = append(proposal.Plan, d.effect(d.long.last, 1))
}

// drawPolicy sets each limit at what the proposal will show when it is admitted, or one to either side.
// The policy is not signed, so most of the variety is put there.
func (d *director) drawPolicy(proposal *kernel.Proposal, admitted kernel.Time) transition.Policy {
	stream, drawn := d.policies, policy
	if sim.OneIn(stream, 3) {
		older := kernel.Observation{Name: "stock", At: proposal.Observations[0].At - kernel.Time(round)/4}
		proposal.Observations = slices.Insert(proposal.Observations, sim.Between(stream, 0, 1), older)
	}
	drawn.Observations = sim.Pick(stream, [][]string{{observed}, {observed}, nil, {observed, "stock"}, {"stock", observed}})
	near := func() int64 { return sim.Pick(stream, []int64{0, -1, 1}) }
	if sim.OneIn(stream, 2) {
		drawn.MaxAge = admitted - sim.Pick(stream, proposal.Observations).At + kernel.Time(near())
	}
	if sim.OneIn(stream, 2) {
		drawn.MaxBudget = max(proposal.Budget+near(), 0)
	}
	return drawn
}

// drawExpiry is at or just before some step of a transition that meets no fault.
func (d *director) drawExpiry(admitted kernel.Time) kernel.Time {
	steps := kernel.Time(sim.Between(d.expiries, 0, 12)) * kernel.Time(2*d.latency)
	return admitted + steps + d.site.Trust.SkewBound + sim.Between[kernel.Time](d.expiries, 0, 1)
}

// drawIssuers has the auditor sign the decision, the mandate or both.
func (d *director) drawIssuers(grant *kernel.Grant) {
	before := *grant
	parts := d.issuers.Below(3)
	if parts != 0 {
		grant.Decision.Issuer = auditor.Name
	}
	if parts != 1 {
		grant.Mandate.Issuer = auditor.Name
	}
	signAgain(&before, grant)
}

// signAgain signs each part that has changed, unless it was forged. The board signs in any name but the auditor's.
func signAgain(before, after *kernel.Grant) {
	sign := func(was, is kernel.Digest, wasBy, isBy kernel.Principal, signature *kernel.Signature) {
		if was != is && slices.Equal(*signature, signerOf(wasBy).Sign(was)) {
			*signature = signerOf(isBy).Sign(is)
		}
	}
	sign(before.Decision.Digest(), after.Decision.Digest(), before.Decision.Issuer, after.Decision.Issuer, &after.Decision.Signature)
	sign(before.Mandate.Digest(), after.Mandate.Digest(), before.Mandate.Issuer, after.Mandate.Issuer, &after.Mandate.Signature)
}

func signerOf(name kernel.Principal) *fixture.Signer {
	if name == auditor.Name {
		return auditor
	}
	return fixture.Board
}
