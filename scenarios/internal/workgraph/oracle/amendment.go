package oracle

import (
	"cmp"
	"reflect"
	"slices"

	"github.com/morphsim/morphsim/sim/trace"
)

const maxAmendments = 12

func isProblem(input trace.WorkInput) bool { return input.Type == "problem" && input.Literal != nil }

// problemOf returns the first problem among the literals of an item, which may be nil, or else the zero value.
func problemOf(item *trace.WorkItem) trace.WorkValue {
	if item != nil {
		if slot := slices.IndexFunc(item.Inputs, isProblem); slot >= 0 {
			return trace.WorkValue{Type: "problem", Data: *item.Inputs[slot].Literal}
		}
	}
	return trace.WorkValue{}
}

// checkProtected holds a new graph against revision 0, however it came about.
func (t *task) checkProtected(next graph) {
	for i := range t.Graph.Items {
		item := &t.Graph.Items[i]
		first, hasProblem := decoded[problem](problemOf(item).Data)
		if now, _ := decoded[problem](problemOf(next.item(item.ID)).Data); hasProblem && !reflect.DeepEqual(first.Protected, now.Protected) {
			t.Violate(protectedSurvive, "%s no longer has the protected conditions that %s began with", item.ID, t.Task)
		}
	}
}

// problemOf returns the valid problem of the item that a change names, or else objects.
func (t *task) problemOf(r *ruling, asked *request) (item *trace.WorkItem, p problem, ok bool) {
	item = t.graph.item(asked.Item)
	p, ok = decoded[problem](problemOf(item).Data)
	return item, p, !r.object(item == nil, unknownItem, soundRevision) && !r.object(!ok, typeMismatch, soundRevision) && p.admissible(r)
}

func (t *task) ruleOnAmendment(r *ruling, asked *request) {
	item, p, ok := t.problemOf(r, asked)
	if !ok {
		return
	}
	current := digestOf("value", problemOf(item))
	at := slices.IndexFunc(t.advice, func(a *trace.WorkAdvice) bool { return a.Change == asked.ID && a.Consulted == current })
	if r.object(at < 0, "no_advice", soundRevision) {
		return
	}
	advice := t.advice[at]
	wanted := digestOf("request", []string{string(t.Task), string(asked.ID), asked.Wish})
	r.object(advice.Request != wanted || advice.Problem != current, unboundAdvice, soundRevision)
	r.object(len(advice.Amendments) > maxAmendments, tooManyAmendments, soundRevision)
	if p.amend(r, advice); r.objections != nil || !p.admissible(r) {
		return
	}
	amended, revised := encoded(p), *item
	r.object(amended == problemOf(item).Data, nothingChanged, soundRevision)
	revised.Inputs = slices.Clone(item.Inputs)
	revised.Inputs[slices.IndexFunc(item.Inputs, isProblem)].Literal = &amended
	r.graph = slices.Clone(t.graph)
	*r.graph.item(item.ID) = revised
	r.recompute = r.graph.dependents(func(other *trace.WorkItem) bool { return other.ID == item.ID })
}

func (p *problem) amend(r *ruling, advice *trace.WorkAdvice) {
	p.Objective = advice.Objective
	for _, amendment := range advice.Amendments {
		named := func(c trace.SeatingCondition) bool { return c.Name == amendment.Condition.Name }
		switch earlier := slices.IndexFunc(p.Added, named); {
		case r.object(slices.ContainsFunc(p.Protected, named), protectedCondition, protectedSurvive):
		case amendment.Edit == "add":
			r.object(earlier >= 0, duplicateCondition, soundRevision)
			p.Added = append(p.Added, amendment.Condition)
		case r.object(amendment.Edit != "replace", malformedProblem, soundRevision):
		case !r.object(earlier < 0, unknownCondition, soundRevision):
			p.Added[earlier] = amendment.Condition
		}
	}
}

// admissible objects to a problem that must not be searched.
func (p *problem) admissible(r *ruling) bool {
	if r.object(!p.wellFormed(), malformedProblem, soundRevision) {
		return false
	}
	if !r.object(p.contradicts(p.conditions()), contradiction, soundRevision) {
		return true
	}
	r.namesRight = func(refusal *trace.WorkRefusal) bool {
		named := slices.DeleteFunc(p.conditions(), func(c trace.SeatingCondition) bool { return !slices.Contains(refusal.Names, c.Name) })
		return len(named) == len(refusal.Names) && p.contradicts(named)
	}
	return false
}

func (t *task) ruleOnValidation(r *ruling, asked *request) {
	item, p, ok := t.problemOf(r, asked)
	if !ok {
		return
	}
	var standing trace.WorkInvocationID
	if done := t.of(item.ID).done; done != nil {
		standing = done.ID
	}
	made := t.attempts[cmp.Or(asked.Answer, standing)]
	if r.object(made == nil || made.result == nil || made.Item != item.ID, noAnswer, trueVerdict) {
		return
	}
	at := slices.IndexFunc(made.result.Outputs, func(v trace.WorkValue) bool { return v.Type == "answer" })
	if r.object(at < 0, noAnswer, trueVerdict) {
		return
	}
	given, _ := decoded[answer](made.result.Outputs[at].Data)
	r.object(!slices.ContainsFunc(made.Arguments, func(a trace.WorkArgument) bool { return a.WorkValue == problemOf(item) }), differentProblem, trueVerdict)
	r.object(!p.allows(given.Best), unsatisfiedCondition, trueVerdict)
}
