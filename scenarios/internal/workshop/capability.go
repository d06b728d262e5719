package workshop

import (
	_ "embed"
	"fmt"
	"slices"

	"github.com/morphsim/morphsim/faults"
	"github.com/morphsim/morphsim/kernel"
	"github.com/morphsim/morphsim/kernel/capability"
	"github.com/morphsim/morphsim/kernel/work"
	"github.com/morphsim/morphsim/scenarios/fixture"
	"github.com/morphsim/morphsim/scenarios/internal/workgraph"
	"github.com/morphsim/morphsim/scenarios/internal/workshop/oracle"
	"github.com/morphsim/morphsim/scenarios/story"
	"github.com/morphsim/morphsim/scenarios/world"
	"github.com/morphsim/morphsim/sim"
	"github.com/morphsim/morphsim/verify/judge"
)

const tasks world.ParamName = "tasks"

// The cases of the scenario capability.
const (
	nominal        = "nominal"
	foreignRecords = "foreign_records" // memory starts with records that each differ in one part of the key
	installDenied  = "install_denied"  // the approver denies the first task its installation
)

//go:embed capability.yaml
var capabilityStudy string

// Capability returns the scenario capability.
func Capability() *world.Scenario {
	return &world.Scenario{
		Name: "capability", Summary: "a task lacks an operation, finds or generates a module for it, and goes on",
		Events: slices.Concat(Events, workgraph.Events), Sentences: []story.Teller{Tell, workgraph.Tell},
		Judges: judge.Panel{oracle.Judge}, Studies: map[string]string{"capability": capabilityStudy},
		Controllers: []world.Controller{fixture.Kernel()},
		Cases:       []string{nominal, foreignRecords, installDenied},
		Faults: schedules(
			always("duplicate_memory", "memory gains a second fresh record", faults.Twin, faults.Record, ""),
			always("stale_memory", "memory's record expires", faults.Age, faults.Record, ""),
			always("wrong_code", "memory's record names wrong code, by its correct digest", faults.Substitute, faults.Record, ""),
		),
		Params: append(affineParams(), world.Param{
			Name: tasks, Summary: "separate tasks that have the same need, one after another",
			Range: faults.Span{From: 1, To: 16}, Search: faults.Span{From: 1, To: 3}, Default: world.Constant(2),
		}),
		Assumptions: assumptions(),
		Fixtures: []string{
			"The memory, the reviewer and the approver are fixtures, and the generator assembles a module from a template. The modules are real, and run on wazero.",
		},
		Caveats: []string{"A need is met within its own task. Nothing here shows that tasks nested in tasks find their capabilities."},
		Surface: func(setup *world.Setup) faults.Surface {
			names := taskNames(setup.Params)
			surface := surfaceOf(len(names)+1, names...)
			expose(&surface, true, false)
			surface.AddBends(bendPoints(capability.OpGenerate)...)
			return surface
		},
		Build: buildCapability,
	}
}

func taskNames(p world.Params) []work.TaskID {
	names := make([]work.TaskID, p[tasks])
	for i := range names {
		names[i] = work.TaskID(fmt.Sprint("task-", i+1))
	}
	return names
}

func buildCapability(setup *world.Setup) (*sim.World, error) {
	d, s := &director{}, config{}
	for _, name := range taskNames(setup.Params) {
		d.tasks = append(d.tasks, taskOf(name, setup.Params))
	}
	if setup.Case == installDenied {
		d.tasks[0].forbidden = capability.OpInstall
	}
	if setup.Searching {
		s.lifetime = vary(d, setup.Choices)
	}
	w := build(setup, s, len(d.tasks)+1, d)
	key := capability.Key{Contract: d.tasks[0].Contracts[0], Owner: recordOwner, Scope: scope, Profile: capability.Metered}
	if setup.Case == foreignRecords {
		d.services.memory.stock(key)
	}
	if stream := workgraph.Searched(setup).Stream("module records"); sim.OneIn(stream, 8) {
		d.services.memory.stockAtRandom(stream, key)
	}
	return w, nil
}

// vary lets tasks overlap, differ in scope, and lack a second operation or the same
// one twice. It returns a lifetime for records, which may end just as one is wanted.
func vary(d *director, choices sim.Source) kernel.Time {
	stream := choices.Stream("tasks")
	for i := range d.tasks {
		task := &d.tasks[i]
		if sim.OneIn(stream, 8) {
			task.Scope.Tenant = "other"
		}
		if sim.OneIn(stream, 4) {
			second := task.Contracts[0]
			second.B += uint8(stream.Below(2))
			task.Contracts = append(task.Contracts, second)
		}
	}
	if stream = choices.Stream("overlap"); sim.OneIn(stream, 3) {
		d.overlap = sim.Between(stream, 1, needTime)
	}
	if stream = choices.Stream("lifetime"); sim.OneIn(stream, 3) {
		return kernel.Time(sim.Between(stream, needTime/2, needTime))
	}
	return kernel.Never
}

// stock fills memory with fresh records of a right module, none of which has the key.
func (m *memory) stock(key capability.Key) {
	artifact := m.artifact(draft{contract: key.Contract, mirrored: true})
	for _, differ := range keyDifferences {
		record := capability.Record{Key: key, Artifact: artifact, Expires: kernel.Never}
		differ(&record.Key)
		m.remember(record)
	}
}

var keyDifferences = []func(*capability.Key){
	func(k *capability.Key) { k.Contract.A++ },
	func(k *capability.Key) { k.Owner = "stranger" },
	func(k *capability.Key) { k.Scope.Mission = "other" },
	func(k *capability.Key) { k.Profile = "wasm-unmetered/1" },
}
