package oracle

import (
	"slices"

	"github.com/morphsim/morphsim/sim/trace"
	"github.com/morphsim/morphsim/verify/oracle/verdict"
)

// A measure is a metric, with the way to take it.
type measure struct {
	verdict.Metric
	take func(*observer) verdict.Value
}

func flag(name verdict.MetricName, meaning string) verdict.Metric {
	return verdict.Metric{Name: name, Kind: verdict.Flag, Meaning: meaning, Headline: true}
}

func count(name verdict.MetricName, meaning string, headline bool) verdict.Metric {
	return verdict.Metric{Name: name, Kind: verdict.Count, Meaning: meaning, Headline: headline}
}

// A need is warm if memory listed a record of its key, whether or not that was any good.
func warm(n *need) bool { return n.warm }
func cold(n *need) bool { return !n.warm }
func every(*need) bool  { return true }

func total(among func(*need) bool, of func(*need) int) func(*observer) verdict.Value {
	return func(j *observer) verdict.Value {
		sum := 0
		for _, n := range j.needs {
			if among(n) {
				sum += of(n)
			}
		}
		return verdict.Number(sum)
	}
}

func generations(n *need) int      { return len(n.submissions) }
func admissions(n *need) int       { return len(n.admissions) }
func installations(n *need) int    { return int(verdict.Bool(n.installation != nil).Number) }
func refusals(n *need) int         { return int(verdict.Bool(n.refusal != "").Number) }
func firstExamination(n *need) int { return rightAnswers(n.examinations, 0) }
func lastExamination(n *need) int  { return rightAnswers(n.examinations, len(n.examinations)-1) }

func rightAnswers(trials []*trial, at int) int {
	if len(trials) == 0 {
		return 0
	}
	return trials[at].right
}

func output(among func(*need) bool) func(*observer) verdict.Value {
	return func(j *observer) verdict.Value {
		for _, n := range slices.Backward(j.needs) {
			if got, ok := n.task.output(); ok && among(n) {
				return verdict.Number(got)
			}
		}
		return verdict.Value{}
	}
}

func (j *observer) resumed() verdict.Value {
	return verdict.Bool(!slices.ContainsFunc(j.tasks, func(t *task) bool {
		_, ok := t.output()
		return !ok
	}))
}

func (j *observer) firstRefusal() verdict.Value {
	var reason trace.Reason
	if at := slices.IndexFunc(j.needs, func(n *need) bool { return n.refusal != "" }); at >= 0 {
		reason = j.needs[at].refusal
	}
	return verdict.Value{Text: string(reason)}
}

func (j *observer) firstAdmission() verdict.Value {
	for _, n := range j.needs {
		if len(n.admissions) > 0 {
			return verdict.Number(n.admissions[0].right)
		}
	}
	return verdict.Value{}
}
