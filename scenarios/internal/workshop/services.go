// Package workshop holds the worlds capability and authoring, and the services with
// which any world's tasks can meet their needs: a memory, a generator, an author, a
// reviewer, an examiner and a runtime. Every module is real WebAssembly, run on wazero.
package workshop

import (
	"cmp"

	"github.com/morphsim/morphsim/faults"
	"github.com/morphsim/morphsim/kernel"
	"github.com/morphsim/morphsim/kernel/capability"
	"github.com/morphsim/morphsim/kernel/work"
	"github.com/morphsim/morphsim/scenarios/fixture"
	"github.com/morphsim/morphsim/scenarios/internal/workgraph"
	"github.com/morphsim/morphsim/scenarios/world"
	"github.com/morphsim/morphsim/sim"
	"github.com/morphsim/morphsim/sim/trace"
)

// The addresses of the services.
const (
	memoryName    kernel.Address = "module-memory"
	generatorName kernel.Address = "generator"
	authorName    kernel.Address = "author"
	reviewerName  kernel.Address = "reviewer"
	examinerName  kernel.Address = "examiner"
	runtimeName   kernel.Address = "runtime"
	echoName      kernel.Address = "desk"
)

// Services are those by which the tasks of one site meet their needs.
type Services struct {
	approver *fixture.Approver
	memory   *memory
	runtime  *runtime
}

// A config says who runs the services, and how well. The zero config is three
// different principals, an author who makes no mistake, and records that last.
type config struct {
	author, examiner, runtime kernel.Principal
	mistakes                  []mistake
	lifetime                  kernel.Time
	// generated are the generator's mistakes. A lenient judge says that every module has passed.
	generated                       []mistake
	lenientExaminer, lenientRuntime bool
}

// Add adds the services to a site that has an approver.
func Add(site *fixture.Site, approver *fixture.Approver, setup *world.Setup) *Services {
	return add(site, approver, setup, config{})
}

func add(site *fixture.Site, approver *fixture.Approver, setup *world.Setup, s config) *Services {
	m := &memory{drafts: map[kernel.Digest]draft{}, lifetime: cmp.Or(s.lifetime, kernel.Never), frank: setup.Searching}
	r := newRuntime(cmp.Or(s.runtime, "operator"), s.lenientRuntime)
	secret, inputs := uint64(setup.Seed), setup.Choices.Stream("flawed inputs")
	site.AddOwner(memoryName, m)
	site.AddOwner(generatorName, &maker{name: "generator", verb: capability.OpGenerate, memory: m, mistakes: s.generated, secret: secret, inputs: inputs})
	site.AddOwner(authorName, &maker{name: cmp.Or(s.author, "author"), verb: capability.OpAuthor, memory: m, mistakes: s.mistakes, secret: secret, inputs: inputs})
	site.AddOwner(reviewerName, &reviewer{memory: m})
	site.AddOwner(examinerName, &examiner{name: cmp.Or(s.examiner, "examiner"), secret: secret, lenient: s.lenientExaminer})
	site.AddOwner(runtimeName, r)
	site.AddOwner(echoName, echo{})
	return &Services{approver: approver, memory: m, runtime: r}
}

// Expose adds to a surface what the services offer to faults.
func Expose(surface *faults.Surface) {
	expose(surface, true, true)
}

func expose(surface *faults.Surface, retrieves, authors bool) {
	owners := []kernel.Address{memoryName, reviewerName, runtimeName, echoName}
	ops := []kernel.Op{capability.OpReview, capability.OpRead, capability.OpAdmit, capability.OpInstall}
	surface.Actions = append(surface.Actions, faults.Corrupt, faults.Truncate, faults.Substitute)
	if retrieves {
		owners, ops = append(owners, generatorName), append(ops, capability.OpSearch, capability.OpGenerate, capability.OpRemember)
		surface.Actions = append(surface.Actions, faults.Twin, faults.Age)
	}
	if authors {
		owners, ops = append(owners, authorName, examinerName), append(ops, capability.OpAuthor, capability.OpExamine, opPublish)
	}
	for _, owner := range owners {
		surface.Owners = append(surface.Owners, trace.Actor(owner))
	}
	for _, op := range ops {
		surface.Ops = append(surface.Ops, trace.Op(op))
	}
}

// serve answers one kind of query, and refuses any other request.
func serve[Q any](ctx *sim.Context, request *kernel.Request, op kernel.Op, answer func(*sim.Context, *Q) *workgraph.Reply) *kernel.Reply {
	asked, err := kernel.Decode[Q](request.Input)
	if err != nil || request.Op != op {
		return request.Refuse(work.Malformed)
	}
	return answer(ctx, &asked).To(request)
}

// allow lets through one kind of effect, if its argument can be read.
func allow[T capability.Argument](request *kernel.Request, verb kernel.Op) fixture.Ruling {
	if _, ok := capability.ArgumentOf[T](request.Input); !ok || request.Op != verb {
		return fixture.Ruling{Refusal: kernel.WrongPlan}
	}
	return fixture.Ruling{}
}

func tracedModule(artifact capability.Artifact) trace.Module {
	return trace.Module{Digest: trace.Digest(artifact.Digest), Length: artifact.Length}
}

func tracedContract(c capability.Contract) trace.Contract {
	return trace.Contract{Name: string(c.Name), A: int(c.A), B: int(c.B)}
}
