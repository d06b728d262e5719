package saga

import (
	"cmp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	engine "github.com/morphsim/morphsim/scenarios/internal/saga"
	"github.com/morphsim/morphsim/sim"
)

func (r *reader) plans(w *engine.World, root, one, several *node) {
	var names []string
	var steps []engine.Step
	for i := range w.Owners {
		for j := range w.Owners[i].Effects {
			step := engine.Step{Owner: i, Effect: j}
			names, steps = append(names, w.Step(step).String()), append(steps, step)
		}
	}
	switch {
	case one != nil && several != nil:
		r.fail(several, "a world has plan or plans, not both")
	case one != nil:
		w.Plans = []engine.Plan{r.plan(w.Name, one, names, steps)}
	case several == nil || len(r.mapping(several, "plans")) == 0:
		r.fail(cmp.Or(several, root), "a world needs a plan, such as `plan: [%s]`", strings.Join(names[:min(len(names), 3)], ", "))
	case len(several.Fields) > engine.MaxPlans:
		r.fail(several, "%d plans are more than the limit of %d", len(several.Fields), engine.MaxPlans)
	default:
		for _, f := range several.Fields {
			w.Plans = append(w.Plans, r.plan(r.name(f.Key, "a plan"), f.Value, names, steps))
		}
	}
}

func (r *reader) plan(name string, n *node, names []string, steps []engine.Step) engine.Plan {
	plan := engine.Plan{Name: name}
	var taken []int
	for stage, together := range n.List() {
		for _, item := range together.List() {
			at := r.choice(item, "step", names)
			if slices.Contains(taken, at) {
				r.fail(item, "the step %s is in the plan twice, and the second could not be told from a duplicate; give it an effect of its own", names[at])
			}
			if len(taken) == engine.MaxSteps {
				r.fail(item, "the plan has more than the limit of %d steps", engine.MaxSteps)
			}
			if r.err != nil {
				return plan
			}
			taken, plan.Steps = append(taken, at), append(plan.Steps, engine.Step{Owner: steps[at].Owner, Effect: steps[at].Effect, Stage: stage})
		}
	}
	if len(taken) == 0 {
		r.fail(n, "the plan has no steps; write them as owner.effect, such as %s", names[0])
	}
	return plan
}

var batchKeys = []string{"plan", "sagas", "start", "every", "at", "csv"}

// workload is by default one saga of each plan, at the start.
func (r *reader) workload(w *engine.World, n *node) {
	if n == nil {
		for plan := range w.Plans {
			w.Workload = append(w.Workload, engine.Batch{Plan: plan, Sagas: 1})
		}
		return
	}
	for _, item := range n.List() {
		keys := map[string]*node{"sagas": item}
		if item.Kind == yaml.MappingNode {
			keys = r.record(item, "a workload", batchKeys...)
		}
		r.batches(w, item, keys)
	}
	switch sagas := w.Sagas(); {
	case sagas == 0:
		r.fail(n, "the workload has no sagas; write it as {sagas: 10, every: 1s}")
	case sagas > engine.MaxSagas:
		r.fail(n, "%d sagas, rivals included, are more than the limit of %d in one run", sagas, engine.MaxSagas)
	}
}

func (r *reader) batches(w *engine.World, item *node, keys map[string]*node) {
	var names []string
	for _, plan := range w.Plans {
		names = append(names, plan.Name)
	}
	batch := engine.Batch{Sagas: int(r.value(keys["sagas"], "sagas", engine.Sagas, 1)), Start: r.duration(keys["start"], "start"), Gap: r.distribution(keys["every"], "every")}
	if n := keys["plan"]; n != nil {
		batch.Plan = r.choice(n, "plan", names)
	} else if len(names) > 1 {
		r.fail(item, "the world has several plans, so a workload must name one; valid choices: %s", strings.Join(names, ", "))
	}
	times := keys["at"]
	if times == nil {
		w.Workload = append(w.Workload, batch)
		return
	}
	if keys["sagas"] != nil || keys["every"] != nil {
		r.fail(item, "a workload with the times of its sagas takes no sagas or every")
	}
	for _, n := range times.List() {
		for text := range strings.SplitSeq(r.scalar(n, "at"), ",") {
			w.Workload = append(w.Workload, engine.Batch{Plan: batch.Plan, Sagas: 1, Start: batch.Start + sim.Time(r.valueOf(text, n, "at", engine.Duration))})
		}
	}
}
