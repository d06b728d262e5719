package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"maps"
	"slices"
	"strings"

	"github.com/morphsim/morphsim/scenarios/study"
	"github.com/morphsim/morphsim/verify/bundle"
	"github.com/morphsim/morphsim/verify/oracle/verdict"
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
	// Waived lists the invariants that no run of the bundle is held to.
	Waived []verdict.Invariant `json:"waived,omitempty"`
	// Rules is the version of the rules that judged the bundle. This build's is verdict.Rules.
	Rules int `json:"rules,omitempty"`

	Failures  Findings `json:"failures"`  // the bundle is not consistent
	Divergent Findings `json:"divergent"` // another build makes the run differently
	Unchecked Findings `json:"unchecked"` // neither check bears the row out
	// Revised are the runs that this build's rules judge otherwise than the bundle's did.
	// One is also Unchecked if this build cannot work out what the older rules gave.
	Revised Findings `json:"revised"`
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
	v.Revised.include(block.Revised)
}

// Verify checks a bundle's files against its manifest and its rows against its
// grid, judges each stored trace again, and makes each run again. It proves that
// a bundle is consistent, not who wrote it. An error means that it could not tell.
func Verify(ctx context.Context, dir string, options Options) (Verification, error) {
	var v Verification
	b, err := bundle.OpenWith(dir, options.Catalogue)
	if damage, ok := errors.AsType[*bundle.Damage](err); ok {
		v.Failures.add("%v", damage)
		return v, nil
	} else if err != nil {
		return v, err
	}
	if err := checkRules(b); err != nil {
		return v, err
	}
	v.Rules, v.Waived = b.Rules, b.Study.Scenario.Waived
	for _, damage := range b.Damages() {
		v.Failures.add("%v", damage)
	}
	if elsewhere := b.Study.Scenario.AtHand(); elsewhere != nil {
		v.Rows, v.Unchecked = b.Runs(), Findings{b.Runs(), []string{fmt.Sprintf("every run: only the files were checked, since %v", elsewhere)}}
		return v, nil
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
	if b.Provenance.Build.Same(maker.Build) && b.Rules != verdict.Rules {
		v.Failures.add("manifest.json: it names version %d of the rules, and the build that wrote it has version %d", b.Rules, verdict.Rules)
	}
	columns, err := locateColumns(b.Metrics, columnsOf(b.Study), sameBuild && b.Rules == verdict.Rules)
	if err != nil {
		v.Failures.add("manifest.json: %v", err)
		return v, nil
	}
	var incomplete error
	options.progress(0, b.Runs())
	err = inOrder(ctx, options.jobs(), recordedBlocks(b, &incomplete),
		func() stage[recordedBlock, Verification] {
			c := &blockChecker{bundle: b, columns: columns, maker: maker, programs: options.programs(b.Study), sameBuild: sameBuild}
			c.simulator = newSimulator(b.Study, options.observing(func(cell, rule int) { c.fired.Add(cell, rule) }))
			return c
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

type recordedBlock struct {
	rows  []bundle.Row
	fired bundle.Fired
}

// recordedBlocks yields every block whose rows can be read, and keeps the first error.
func recordedBlocks(b *bundle.Bundle, failed *error) iter.Seq[recordedBlock] {
	return func(yield func(recordedBlock) bool) {
		nextFired, stop := iter.Pull2(b.Fired())
		defer stop()
		for rows, err := range b.SampledBlocks() {
			fired, firedErr, _ := nextFired()
			if *failed = cmp.Or(err, *failed, firedErr); err != nil || !yield(recordedBlock{rows, fired}) {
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
	programs  []program
	sameBuild bool
	fired     bundle.Fired // in the current block
}

func (c *blockChecker) process(ctx context.Context, block recordedBlock) (Verification, error) {
	rows := block.rows
	c.fired = bundle.Fired{}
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
	if block.fired != nil && v.Remade == len(rows) && !maps.EqualFunc(block.fired, c.fired, slices.Equal) {
		v.Failures.add("blocks.jsonl: in the block from run %s, other rules fire than it records", rows[0].ID)
	}
	return v, nil
}

func (c *blockChecker) judgeAgain(stored bundle.Stored, v *Verification) (holds bool) {
	events, err := stored.Decode()
	if err != nil {
		v.Failures.add("%v", err)
		return false
	}
	switch a, err := assess(c.bundle, c.columns, stored.Row, events, stored.Digest, true); {
	case err != nil:
		v.Failures.add("run %s: its stored trace cannot be judged: %v", stored.ID, err)
		return false
	case len(a.Differences) > 0:
		v.Failures.add("run %s: judged again from its stored trace, %s", stored.ID, strings.Join(a.Differences, "; "))
		return false
	case len(a.Revisions) > 0:
		v.revise(stored.ID, a)
	default:
		v.Judged++
	}
	return true
}

func (v *Verification) revise(run string, a Assessment) {
	v.Revised.add("run %s: by the newer rules, %s", run, strings.Join(a.Revisions, "; "))
	if a.Unconfirmed {
		v.Unchecked.add("run %s: the older rules may have given its row, and only a build that has them can tell", run)
	}
}

func (c *blockChecker) makeAgain(ctx context.Context, row bundle.Row, judged bool, v *Verification) error {
	events, err := c.simulate(ctx, row.Run)
	if lacking, ok := errors.AsType[*LackingError](err); ok {
		if !judged {
			v.Unchecked.add("run %s: no stored trace bears it out, and %v", row.ID, lacking)
		}
		return nil
	} else if err != nil {
		return err
	}
	digest := events.Digest().String()
	a, err := assess(c.bundle, c.columns, row, events, digest, true)
	switch differences := strings.Join(a.Differences, "; "); {
	case err != nil:
		return fmt.Errorf("run %s: %w", row.ID, err)
	case differences == "" && len(a.Revisions) == 0:
		v.Remade++
	case differences == "":
		if !judged {
			v.revise(row.ID, a)
		}
	case digest == row.Digest || c.sameMaker(row.Run):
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
	inexact := slices.Contains(c.bundle.Provenance.Inexact, run.Coordinates[0]) // the first axis is the controller
	return c.sameBuild && !inexact && !slices.ContainsFunc(c.programs, func(p program) bool {
		return p.serves(run) && c.bundle.Provenance.Programs[p.name] != c.maker.Programs[p.name]
	})
}
