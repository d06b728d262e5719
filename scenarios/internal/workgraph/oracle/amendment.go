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
	item, id := t.graph.item(asked.Item), string(asked.Item)
	p, ok = decoded[problem](problemOf(item).Data)
	return item, p, !r.object(item == nil, unknownItem, soundRevision, id) && !r.object(!ok, typeMismatch, soundRevision, id) && p.admissible(r)
}

// An advice is one answer of the adviser's. If that was no advice at all, Answer has it.
type advice struct {
	*trace.WorkAdvice
	answer *Answer
}

func (t *task) ruleOnAmendment(r *ruling, asked *request, given *advice) {
	item, p, ok := t.problemOf(r, asked)
	if !ok {
		return
	}
	current := digestOf("value", problemOf(item))
	switch {
	case given != nil && given.answer != nil:
		r.object(given.answer.Refused, given.answer.Reason, soundRevision)
		r.object(!given.answer.Refused, malformed, soundRevision, "advice")
		return
	case r.object(given == nil || given.Consulted != current, "no_advice", soundRevision):
		return
	}
	wanted := digestOf("request", []string{string(t.Task), string(asked.ID), asked.Wish})
	r.object(given.Request != wanted, unboundAdvice, soundRevision, "request")
	r.object(given.Problem != current, unboundAdvice, soundRevision, "problem")
	r.object(len(given.Amendments) > maxAmendments, tooManyAmendments, soundRevision)
	if p.amend(r, given.WorkAdvice); r.objections != nil || !p.admissible(r) {
		return
	}
	amended, revised := encoded(p), *item
	r.object(amended == problemOf(item).Data, nothingChanged, soundRevision)
	r.object(len(amended) > maxValueBytes, malformed, soundRevision, "advice")
	revised.Inputs = slices.Clone(item.Inputs)
	revised.Inputs[slices.IndexFunc(item.Inputs, isProblem)].Literal = &amended
	r.graph = slices.Clone(t.graph)
	*r.graph.item(item.ID) = revised
	r.recompute = r.graph.dependents(func(other *trace.WorkItem) bool { return other.ID == item.ID })
}

func (p *problem) amend(r *ruling, advice *trace.WorkAdvice) {
	p.Objective = advice.Objective
	for _, amendment := range advice.Amendments {
		name := amendment.Condition.Name
		named := func(c trace.SeatingCondition) bool { return c.Name == name }
		switch earlier := slices.IndexFunc(p.Added, named); {
		case r.object(slices.ContainsFunc(p.Protected, named), protectedCondition, protectedSurvive, name):
		case amendment.Edit == "add":
			r.object(earlier >= 0, duplicateCondition, soundRevision, name)
			p.Added = append(p.Added, amendment.Condition)
		case r.object(amendment.Edit != "replace", malformedProblem, soundRevision, name):
		case !r.object(earlier < 0, unknownCondition, soundRevision, name):
			p.Added[earlier] = amendment.Condition
		}
	}
}

// admissible objects to a problem that must not be searched.
func (p *problem) admissible(r *ruling) bool {
	conditions, flawed, repeated := p.conditions(), p.flaws(), []string(nil)
	for i, c := range conditions {
		if slices.ContainsFunc(conditions[i+1:], func(later trace.SeatingCondition) bool { return later.Name == c.Name }) {
			repeated = append(repeated, c.Name)
		}
	}
	r.object(flawed != nil, malformedProblem, soundRevision, flawed...)
	if r.object(repeated != nil, duplicateCondition, soundRevision, repeated...) || flawed != nil {
		return false
	}
	if !r.object(p.contradicts(conditions), contradiction, soundRevision) {
		return true
	}
	r.conflict = func(names []string) bool {
		named := slices.DeleteFunc(p.conditions(), func(c trace.SeatingCondition) bool { return !slices.Contains(names, c.Name) })
		for i := range named {
			if p.contradicts(slices.Concat(named[:i], named[i+1:])) {
				return false
			}
		}
		return len(named) == len(names) && p.contradicts(named)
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
	r.answer = cmp.Or(asked.Answer, standing)
	made, at := t.attempts[r.answer], -1
	if made != nil && made.result != nil && made.Item == item.ID {
		at = slices.IndexFunc(made.result.Outputs, func(v trace.WorkValue) bool { return v.Type == "answer" })
	}
	if r.object(at < 0, noAnswer, trueVerdict, string(item.ID)) {
		return
	}
	given, _ := decoded[answer](made.result.Outputs[at].Data)
	broken := p.brokenBy(given.Best)
	same := slices.ContainsFunc(made.Arguments, func(a trace.WorkArgument) bool { return a.WorkValue == problemOf(item) })
	r.object(!same, differentProblem, trueVerdict, broken...)
	r.object(same && broken != nil, unsatisfiedCondition, trueVerdict, broken...)
}
