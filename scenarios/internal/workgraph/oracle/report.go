package oracle

import (
	"reflect"
	"slices"
	"strings"

	"github.com/morphsim/morphsim/sim/trace"
)

// This file judges true-report.

func (t *task) itemReport(item *trace.WorkItem) trace.WorkItemReport {
	return trace.WorkItemReport{ID: item.ID, State: t.state(item), Retained: t.of(item.ID).retained}
}

func (t *task) report() *trace.WorkReport {
	report := &trace.WorkReport{Spent: t.spent}
	for i := range t.graph {
		report.Items = append(report.Items, t.itemReport(&t.graph[i]))
	}
	return report
}

// checkReport judges a task at rest. A paused process may give a report that is out of
// date, which must have been true once.
func (t *task) checkReport(report *trace.WorkReport) {
	if report.Records == t.records {
		t.checkRest()
	}
	switch due := t.rests[report.Records]; {
	case due == nil:
		t.Violate(trueReport, "%s reports a rest after %d records, and had none there", t.Task, report.Records)
	case report.Spent != due.Spent || !slices.Equal(report.Items, due.Items):
		t.Violate(trueReport, "%s reports %v with %d spent, but its journal gives %v with %d spent", t.Task, report.Items, report.Spent, due.Items, due.Spent)
	}
}

// checkAccount judges the report of a task that has ended.
func (t *task) checkAccount(given *Account) {
	due := &Account{Task: t.Task, Records: t.records, Revision: t.revision, Spent: t.spent, Verdicts: t.verdicts, Complete: t.refusal == nil}
	if r := t.refusal; r != nil {
		if due.Error = string(r.Reason); r.Names != nil {
			due.Error += ": " + strings.Join(r.Names, ", ")
		}
	}
	for i := range t.graph {
		item, so := ItemAccount{WorkItemReport: t.itemReport(&t.graph[i])}, t.of(t.graph[i].ID)
		if item.State == trace.ItemFailed {
			item.Reason = so.reason
		}
		if due.Complete = due.Complete && so.done != nil; so.done != nil {
			item.Result = so.done.result
		}
		due.Items = append(due.Items, item)
	}
	if !t.ended || !reflect.DeepEqual(given, due) {
		t.Violate(trueReport, "%s ends with the report %.400s, but its journal gives %.400s", t.Task, encoded(given), encoded(due))
	}
}
