package oracle

import (
	"slices"
	"strconv"

	"github.com/morphsim/morphsim/sim/trace"
	"github.com/morphsim/morphsim/verify/judge/ledger"
	"github.com/morphsim/morphsim/verify/oracle/verdict"
)

// This file judges tasks, artifacts and the report.

// A task is one version of a task, as the oracle has made it from the seed.
type task struct {
	trace.Task
	phase    int
	replaced bool
	done     *trace.Artifact
	right    bool
}

func (t *task) waits() bool { return t.done == nil && !t.replaced }

// final reports whether no later version is ever due, be it after the mission has stopped.
func (t *task) final() bool { return t.ID != firstTask || t.Version == 2 }

const firstTask = "task:0"

// tasksDue counts the versions that arrive up to the end of the present phase.
func (j *observer) tasksDue() int {
	if j.phase >= j.terms.RevisionPhase {
		return j.phase + 2
	}
	return j.phase + 1
}

func (j *observer) arrive(arrived *trace.Task) {
	if j.phase < 0 || len(j.tasks) >= j.tasksDue() {
		j.Violate(verdict.TrueRecord, "%s arrives out of turn", arrived.ID)
		return
	}
	due := j.nextTask()
	if arrived.ID != due.ID || arrived.Version != due.Version || arrived.Type != due.Type || !slices.Equal(arrived.Values, due.Values) {
		j.Violate(verdict.TrueRecord, "%s version %d is not the task that the seed gives", arrived.ID, arrived.Version)
	}
	j.tasks = append(j.tasks, task{Task: due, phase: j.phase})
}

func (j *observer) nextTask() trace.Task {
	if j.phase == j.terms.RevisionPhase && len(j.tasks) == j.phase+1 {
		first := &j.tasks[0]
		first.replaced = true
		return trace.Task{ID: first.ID, Version: 2, Type: first.Type, Values: revised(first.Values)}
	}
	next := trace.Task{ID: "task:" + strconv.Itoa(j.phase), Version: 1, Type: trace.Sum, Values: j.inputs.values()}
	if slices.Contains(j.terms.Need, j.phase) {
		next.Type = trace.Variance
	}
	return next
}

func (j *observer) find(id string, version int) *task {
	for i := range slices.Backward(j.tasks) {
		if t := &j.tasks[i]; t.Version == version && t.ID == id {
			return t
		}
	}
	return nil
}

func (j *observer) artifact(made *trace.Artifact) {
	t := j.find(made.ID, made.Version)
	if t == nil || !t.waits() || j.stopped {
		j.Violate(CorrectWork, "%s version %d was done though it was not waiting", made.ID, made.Version)
		return
	}
	j.artifacts++
	want := answer(&t.Task)
	t.done, t.right = made, made.Value == want
	switch {
	case !t.right:
		j.Violate(CorrectWork, "%s version %d is given as %d/%d, and is %d/%d",
			made.ID, made.Version, made.Value.Numerator, made.Value.Denominator, want.Numerator, want.Denominator)
	case made.InputDigest != digestOfValues(t.Values) || made.Digest != digestOfArtifact(made):
		j.Violate(CorrectWork, "%s version %d does not have the digests that it claims", made.ID, made.Version)
	case t.Type == trace.Variance && !j.atWork(made.Specialist):
		j.Violate(CorrectWork, "%s was done with no specialist whose receipt the controller held", made.ID)
	}
}

func (j *observer) atWork(specialist trace.OperationID) bool {
	return slices.Contains(j.receipts, specialist) && slices.ContainsFunc(j.Resources, func(r *ledger.Resource) bool {
		return r.Operation == specialist && r.Verb == trace.OpActivate && !r.Undone
	})
}

func (j *observer) usefulTasks() (useful int) {
	for i := range j.tasks {
		if t := &j.tasks[i]; t.right && t.final() {
			useful++
		}
	}
	return useful
}

func (j *observer) report(report *trace.Report) {
	j.artifacts++
	j.reportCorrect = false
	if j.terms == nil || j.stopped || !j.over() || len(report.Entries) != j.terms.Phases {
		j.Violate(CorrectWork, "the report is out of turn, or does not cite one version of each task")
		return
	}
	for i, entry := range report.Entries {
		switch t := j.find(entry.ID, entry.Version); {
		case t == nil || t.done == nil || entry.ID != "task:"+strconv.Itoa(i):
			j.Violate(CorrectWork, "entry %d of the report is not an artifact of task:%d", i, i)
		case !t.final():
			j.Violate(CorrectWork, "the report is built on %s version %d, which was replaced", entry.ID, entry.Version)
		case !t.right || entry.Value != t.done.Value || entry.Digest != t.done.Digest:
			j.Violate(CorrectWork, "the report gives the wrong value or digest for %s", entry.ID)
		default:
			continue
		}
		return
	}
	if j.reportCorrect = report.Digest == digestOfReport(report); !j.reportCorrect {
		j.Violate(CorrectWork, "the report does not have the digest that it claims")
	}
}
