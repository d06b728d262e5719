package oracle

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/morphsim/morphsim/sim/trace"
	"github.com/morphsim/morphsim/verify/oracle/verdict"
)

// This file judges a task in whose journal a stranger writes.

const format = 1

// ByStranger reports whether the record being entered is not the work of any coordinator.
func (j *Observer) ByStranger() bool { return j.cause.by != "" && j.Coordinator(j.cause.by) == nil }

// intrude takes in a stranger's record. A task passes over one that is not of its own
// types, and must write nothing after one that it cannot follow.
func (t *task) intrude(record *trace.Append) {
	switch {
	case !t.follows(record):
		t.spoiled = true
		t.Reach(journalSpoiled)
	case strings.HasPrefix(string(record.Type), "work_"):
		t.abandon(verdict.TrueRecord, "%s writes a record that cannot be told from those of %s", t.cause.by, t.Task)
	default:
		t.Reach(strangersRecord)
	}
}

// follows reports whether a record can be read, and can come next.
func (t *task) follows(record *trace.Append) bool {
	a := t.current
	switch record.Type {
	case trace.RecordWorkRevision:
		revision, _ := decoded[struct{ Format int }](record.Data)
		return revision.Format == format
	case trace.RecordWorkInvocation:
		invocation, _ := decoded[trace.WorkInvocation](record.Data)
		return a == nil && t.graph.item(invocation.Item) != nil
	case trace.RecordWorkApproval:
		grant, _ := decoded[struct{ Proposal struct{ Plan []struct{} } }](record.Data)
		return a != nil && len(grant.Proposal.Plan) == 1
	case trace.RecordWorkResult:
		result, _ := decoded[trace.WorkResult](record.Data)
		return a != nil && a.ID == result.Invocation && fills(a.item, result.Outputs)
	default:
		return json.Valid([]byte(record.Data))
	}
}

// fills reports whether values are the outputs that an item declares.
func fills(item *trace.WorkItem, values []trace.WorkValue) bool {
	return slices.EqualFunc(item.Outputs, values, func(p trace.WorkPort, v trace.WorkValue) bool {
		return p.Type == v.Type && len(v.Data) <= maxValueBytes
	})
}
