package workshop

import (
	"slices"

	"github.com/morphsim/morphsim/faults"
	"github.com/morphsim/morphsim/kernel"
	"github.com/morphsim/morphsim/kernel/capability"
	"github.com/morphsim/morphsim/scenarios/fixture"
	"github.com/morphsim/morphsim/scenarios/internal/workgraph"
	"github.com/morphsim/morphsim/scenarios/internal/workshop/oracle"
	"github.com/morphsim/morphsim/sim"
	"github.com/morphsim/morphsim/sim/trace"
)

// The memory keeps modules by their digests, and records of what they were good for.
// It filters nothing and checks nothing, so all of that falls to the kernel.
type memory struct {
	records []capability.Record
	drafts  map[kernel.Digest]draft
	// lifetime is what tasks are told to give their records.
	lifetime kernel.Time
	// frank has it record what it is asked to remember, and its makers what they have built.
	frank bool
}

// keep stores a module, and returns its bytes.
func (m *memory) keep(d draft) []byte {
	code := d.assemble()
	m.drafts[kernel.DigestOf(code)] = d
	return code
}

func (m *memory) artifact(d draft) capability.Artifact { return capability.ArtifactOf(m.keep(d)) }

// double returns the draft of other bytes that do what an artifact's do.
func (m *memory) double(artifact capability.Artifact) draft {
	d := m.drafts[artifact.Digest]
	d.mirrored = !d.mirrored
	return d
}

func (m *memory) Query(ctx *sim.Context, request *kernel.Request) *kernel.Reply {
	if request.Op == capability.OpSearch {
		return serve(ctx, request, capability.OpSearch, m.search)
	}
	return serve(ctx, request, capability.OpRead, m.read)
}

func (m *memory) search(ctx *sim.Context, query *capability.Query) *workgraph.Reply {
	if at := slices.IndexFunc(m.records, func(r capability.Record) bool { return r.Key == query.Key }); at >= 0 {
		m.spoil(ctx, &m.records[at])
	}
	listing := &trace.ModuleListing{Need: trace.Digest(query.Need)}
	for _, r := range m.records {
		listing.Records = append(listing.Records, tracedRecord(r))
	}
	ctx.Record(listing)
	return say(ctx, question{op: capability.OpSearch, need: query.Need}, listingPoint, slices.Clone(m.records))
}

func tracedRecord(r capability.Record) trace.ModuleRecord {
	key := trace.ModuleKey{
		Contract: tracedContract(r.Key.Contract), Owner: trace.Principal(r.Key.Owner),
		Scope: trace.Scope(r.Key.Scope), Profile: string(r.Key.Profile),
	}
	return trace.ModuleRecord{Key: key, Module: tracedModule(r.Artifact), Expires: trace.Time(r.Expires)}
}

// spoil carries out a fault on a record. The damage lasts.
func (m *memory) spoil(ctx *sim.Context, record *capability.Record) {
	switch fault, _ := ctx.Fault(faults.Record, trace.Op(capability.OpSearch), ""); fault.Do {
	case faults.Age:
		record.Expires = min(record.Expires, kernel.Time(ctx.Now()))
	case faults.Substitute:
		wrong := record.Key.Contract
		wrong.B++
		record.Artifact = m.artifact(draft{contract: wrong})
	case faults.Twin:
		twin := *record
		twin.Artifact = m.artifact(m.double(record.Artifact))
		m.remember(twin)
	default:
	}
}

func (m *memory) read(ctx *sim.Context, reading *capability.Reading) *workgraph.Reply {
	var code []byte
	if d, kept := m.drafts[reading.Artifact.Digest]; kept {
		code = d.assemble()
		switch fault, _ := ctx.Fault(faults.Artifact, trace.Op(reading.For), ""); fault.Do {
		case faults.Corrupt:
			code[len(code)/2] ^= 1
		case faults.Truncate:
			code = code[:len(code)-1]
		case faults.Substitute:
			code = m.double(reading.Artifact).assemble()
		default:
		}
	}
	code = code[:max(0, min(len(code), reading.Budget))]
	ctx.Record(&trace.ModuleReading{
		Need: trace.Digest(reading.Need), For: trace.Op(reading.For), Asked: tracedModule(reading.Artifact),
		Budget: reading.Budget, Served: tracedModule(capability.ArtifactOf(code)),
	})
	return say(ctx, question{op: capability.OpRead, need: reading.Need}, bytesPoint, code)
}

func (m *memory) Judge(request *kernel.Request) fixture.Ruling {
	return allow[capability.Record](request, capability.OpRemember)
}

func (m *memory) Apply(ctx *sim.Context, request *kernel.Request) kernel.Payload {
	record, _ := capability.ArgumentOf[capability.Record](request.Input)
	if m.remember(record); m.frank {
		ctx.Record(&oracle.Remembered{Record: tracedRecord(record), Lifetime: trace.Time(m.lifetime)})
	}
	return ""
}

// remember adds a record, in place of one that says the same of the same module.
func (m *memory) remember(record capability.Record) {
	same := func(r capability.Record) bool { return r.Key == record.Key && r.Artifact == record.Artifact }
	m.records = append(slices.DeleteFunc(m.records, same), record)
}

// The reviewer lets any module be read, with a budget of exactly its length.
type reviewer struct {
	fixture.Inert
	memory *memory
}

func (r *reviewer) Query(ctx *sim.Context, request *kernel.Request) *kernel.Reply {
	return serve(ctx, request, capability.OpReview, r.review)
}

func (r *reviewer) review(ctx *sim.Context, asked *capability.Subject) *workgraph.Reply {
	review := capability.Review{Subject: *asked, Budget: asked.Artifact.Length}
	switch fault, _ := ctx.Fault(faults.Review, trace.Op(capability.OpReview), ""); fault.Do {
	case faults.Truncate:
		review.Budget--
	case faults.Substitute:
		review.Artifact = r.memory.artifact(r.memory.double(asked.Artifact))
	default:
	}
	ctx.Record(&trace.ModuleReview{
		Need: trace.Digest(asked.Need), Asked: tracedModule(asked.Artifact), Module: tracedModule(review.Artifact), Budget: review.Budget,
	})
	return say(ctx, question{op: capability.OpReview, need: asked.Need}, reviewPoint, review)
}
