package runner

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/morphsim/morphsim/scenarios/study"
	"github.com/morphsim/morphsim/sim/trace"
	"github.com/morphsim/morphsim/verify/bundle"
)

// listedFindings bounds each list of a Verification. The counts cover everything.
const listedFindings = 1000

// A Verification is what Verify found.
type Verification struct {
	Rows   int `json:"rows"`
	Judged int `json:"judged"` // rows that their stored trace bears out
	Remade int `json:"remade"` // rows that came out the same when made again
	// Build says how this build differs from the one that wrote the bundle.
	Build []string `json:"build,omitempty"`

	Failures  Findings `json:"failures"`  // the bundle is not consistent
	Divergent Findings `json:"divergent"` // another build makes the run differently
	Unchecked Findings `json:"unchecked"` // neither check bears the row out
}

// Findings counts findings of one kind, and lists the first thousand.
type Findings struct {
	Count int      `json:"count"`
	First []string `json:"first,omitempty"`
}

func (f *Findings) add(format string, args ...any) {
	f.include(Findings{1, []string{fmt.Sprintf(format, args...)}})
}

func (f *Findings) include(other Findings) {
	f.Count += other.Count
	f.First = append(f.First, other.First[:min(len(other.First), listedFindings-len(f.First))]...)
}

func (v *Verification) include(block Verification) {
	v.Rows, v.Judged, v.Remade = v.Rows+block.Rows, v.Judged+block.Judged, v.Remade+block.Remade
	v.Failures.include(block.Failures)
	v.Divergent.include(block.Divergent)
	v.Unchecked.include(block.Unchecked)
}

// Verify checks a bundle's files against its manifest and its rows against its
// grid, judges each stored trace again, and makes each run again. It proves that
// a bundle is consistent, not who wrote it. An error means that it could not tell.
func Verify(ctx context.Context, dir string, options Options) (Verification, error) {
	var v Verification
	b, err := bundle.Open(dir)
	if damage, ok := errors.AsType[*bundle.Damage](err); ok {
		v.Failures.add("%v", damage)
		return v, nil
	} else if err != nil {
		return v, err
	}
	for _, damage := range b.Damages() {
		v.Failures.add("%v", damage)
	}
	maker, err := options.maker(b.Study)
	if err != nil {
		return v, err
	}
	// A bundle that does not say what built it gets no benefit of the doubt.
	if b.Provenance.Build != (bundle.Build{}) {
		v.Build = b.Provenance.Differences(maker)
	}
	sameBuild := b.Provenance.Build == (bundle.Build{}) || b.Provenance.Build.Same(maker.Build)
	columns, err := locateColumns(b.Metrics, metricsOf(b.Study.Scenario), sameBuild)
	if err != nil {
		v.Failures.add("manifest.json: %v", err)
		return v, nil
	}
	var incomplete error
	options.progress(0, b.Runs())
	err = inOrder(ctx, options.jobs(), untilError(b.Blocks(), &incomplete),
		func() stage[[]bundle.Row, Verification] {
			return &blockChecker{simulator: newSimulator(b.Study, options), bundle: b, columns: columns, maker: maker, sameBuild: sameBuild}
		},
		func(block Verification) error {
			v.include(block)
			options.progress(v.Rows, b.Runs())
			return nil
		})
	if incomplete != nil {
		v.Failures.add("%v", incomplete)
	}
	return v, err
}

func untilError[T any](values iter.Seq2[T, error], stopped *error) iter.Seq[T] {
	return func(yield func(T) bool) {
		for value, err := range values {
			if *stopped = err; err != nil || !yield(value) {
				return
			}
		}
	}
}

// locateColumns finds each recorded metric among this build's, which may have gained some.
func locateColumns(recorded, ours []study.Metric, sameBuild bool) ([]int, error) {
	columns := make([]int, len(recorded))
	for i, metric := range recorded {
		if columns[i] = slices.Index(ours, metric); columns[i] < 0 {
			return nil, fmt.Errorf("the oracle has no metric %q", metric.Name)
		}
	}
	if sameBuild && !slices.Equal(recorded, ours) {
		return nil, errors.New("its metrics are not those that this build writes")
	}
	return columns, nil
}

type blockChecker struct {
	*simulator
	bundle    *bundle.Bundle
	columns   []int
	maker     bundle.Maker
	sameBuild bool
}

func (c *blockChecker) process(ctx context.Context, rows []bundle.Row) (Verification, error) {
	v := Verification{Rows: len(rows)}
	judged := make([]bool, len(rows))
	for stored, err := range c.bundle.Traces(rows) {
		if err != nil {
			v.Failures.add("%v", err)
		} else if stored.Trace != nil {
			judged[stored.Index-rows[0].Index] = c.judgeAgain(stored, &v)
		}
	}
	for i, row := range rows {
		if err := c.makeAgain(ctx, row, judged[i], &v); err != nil {
			return v, err
		}
	}
	return v, nil
}

func (c *blockChecker) judgeAgain(stored bundle.Stored, v *Verification) (holds bool) {
	events, err := stored.Decode()
	if err != nil {
		v.Failures.add("%v", err)
		return false
	}
	values, err := judge(c.study, events)
	if err != nil {
		v.Failures.add("run %s: its stored trace cannot be judged: %v", stored.ID, err)
		return false
	}
	if differences := c.compare(stored.Row, bundle.Row{Values: values, Digest: stored.Digest}); differences != "" {
		v.Failures.add("run %s: judged again from its stored trace, %s", stored.ID, differences)
		return false
	}
	v.Judged++
	return true
}

func (c *blockChecker) makeAgain(ctx context.Context, row bundle.Row, judged bool, v *Verification) error {
	remade, _, err := c.row(ctx, row.Run)
	if lacking, ok := errors.AsType[*LackingError](err); ok {
		if !judged {
			v.Unchecked.add("run %s: no stored trace bears it out, and %v", row.ID, lacking)
		}
		return nil
	} else if err != nil {
		return err
	}
	switch differences := c.compare(row, remade); {
	case differences == "":
		v.Remade++
	case remade.Digest == row.Digest || c.sameMaker(row.Run):
		v.Failures.add("run %s: made again, %s", row.ID, differences)
	case judged:
		v.Divergent.add("run %s: made again, %s", row.ID, differences)
	default:
		v.Unchecked.add("run %s: no stored trace bears it out, and made again by this build, %s", row.ID, differences)
	}
	return nil
}

// sameMaker reports whether all the code that decides this run is what wrote the bundle.
func (c *blockChecker) sameMaker(run study.Run) bool {
	return c.sameBuild && !slices.ContainsFunc(c.extensions, func(e Extension) bool {
		return e.serves(run) && c.bundle.Provenance.Programs[e.Name] != c.maker.Programs[e.Name]
	})
}

func (c *blockChecker) compare(recorded, fresh bundle.Row) string {
	return strings.Join(compareRows(c.bundle.Metrics, c.columns, recorded, fresh), "; ")
}

// Differences judges a trace, and says how the result is not what a row of the bundle says.
func Differences(b *bundle.Bundle, row bundle.Row, events trace.Trace) ([]string, error) {
	columns, err := locateColumns(b.Metrics, metricsOf(b.Study.Scenario), false)
	if err != nil {
		return nil, err
	}
	values, err := judge(b.Study, events)
	if err != nil {
		return nil, err
	}
	return compareRows(b.Metrics, columns, row, bundle.Row{Values: values, Digest: events.Digest().String()}), nil
}

// compareRows says how a fresh row, with this build's metrics, differs from a recorded one.
func compareRows(metrics []study.Metric, columns []int, recorded, fresh bundle.Row) []string {
	differences := []string{}
	for i, metric := range metrics {
		if was, is := recorded.Values[i], fresh.Values[columns[i]]; was != is {
			differences = append(differences, fmt.Sprintf("%s is %s, and its row says %s", metric.Name, metric.Format(is), metric.Format(was)))
		}
	}
	if recorded.Digest != fresh.Digest {
		differences = append(differences, fmt.Sprintf("trace_digest is %.19s, and its row says %.19s", fresh.Digest, recorded.Digest))
	}
	return differences
}
