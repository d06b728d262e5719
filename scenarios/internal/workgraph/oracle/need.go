package oracle

import (
	"slices"

	"github.com/morphsim/morphsim/sim/trace"
)

// This file judges a need as a record of its task. How it is met is for the judge of capabilities.

func (t *task) need(need *trace.WorkNeed) {
	switch item := t.graph.item(need.Item); {
	case need.Task != t.Task || need.Revision != t.revision:
		t.Violate(NeedBinds, "the need of %s in %s names another task or revision", need.Item, t.Task)
	case need.Graph != digestOf("graph", trace.WorkGraph{Items: t.graph}):
		t.Violate(NeedBinds, "the need of %s in %s names another graph", need.Item, t.Task)
	case item == nil || item.Operation != need.Operation || t.state(item) != trace.ItemInNeed:
		t.Violate(NeedBinds, "%s has a need for %s, which no item that could run lacks", t.Task, need.Operation)
	case t.of(item.ID).needs != "":
		t.Violate(NeedBinds, "%s raises the need of %s a second time", t.Task, item.ID)
	default:
		if arguments, _ := t.resolve(item); !slices.Equal(need.Arguments, arguments) {
			t.Violate(NeedBinds, "the need of %s in %s is not bound to the item's inputs and their sources", item.ID, t.Task)
		}
		t.of(item.ID).needs = need.Operation
	}
}

// checkNeedRaised judges an item that rests with no implementation.
func (t *task) checkNeedRaised(item *trace.WorkItem) {
	if t.Reach(needUnmet); t.of(item.ID).needs == "" {
		t.Violate(NeedBinds, "%s rests, and has journalled no need for %s", t.Task, item.ID)
	}
}

func (t *task) install(install *trace.WorkInstall) {
	if !slices.ContainsFunc(t.graph, func(item trace.WorkItem) bool { return t.of(item.ID).needs == install.Operation }) {
		t.Violate(NeedBinds, "%s installs %s, and has no need of it", t.Task, install.Operation)
	}
	for _, item := range t.graph {
		if so := t.of(item.ID); so.needs == install.Operation {
			so.needs = ""
		}
	}
	t.implementations[install.Operation] = install.WorkImplementation
}
