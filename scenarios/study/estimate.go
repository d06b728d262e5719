package study

import (
	"math/big"

	"github.com/morphsim/morphsim/internal/stats"
)

// An Interval is the range in which a value lies, over all seeds, with some confidence.
type Interval struct {
	Confidence float64 `json:"confidence"`
	// Low and High are both the value if Absence says why there is no interval.
	Low     float64 `json:"low"`
	High    float64 `json:"high"`
	Absence string  `json:"no_interval,omitempty"`
}

// A SampleCount says how many samples stand behind a value, and how many more never finished.
type SampleCount struct {
	Finished   int64 `json:"finished"`
	Unfinished int64 `json:"unfinished"`
}

// value is nil if there is none: no sample began or finished, or a ratio divides by 0.
func (t *Tally) value(q quantity) *big.Rat {
	pools := t.poolsOf(q)
	value, other := pools[0].statistic(q), pools[len(pools)-1].statistic(q)
	switch {
	case value == nil || other == nil:
		return nil
	case q.relation == stats.Over:
		return quotient(value, other)
	case q.relation == stats.Minus:
		value.Sub(value, other)
	}
	return value.Quo(value, big.NewRat(t.unit(q), 1))
}

func (t *Tally) unit(q quantity) int64 {
	if column := t.study.metricNamed(q.metric); column >= 0 && q.relation != stats.Over {
		return t.study.Metrics[column].unit()
	}
	return 1
}

func (p *pool) statistic(q quantity) *big.Rat {
	switch {
	case p.size == 0, p.counted != "" && p.counted != finishedCount && !p.began: // where none began, that all finished shows nothing
		return nil
	case q.statistic == "sum" || q.countsSamples():
		return new(big.Rat).SetInt(&p.sum)
	case q.statistic == "mean":
		return new(big.Rat).SetFrac(&p.sum, big.NewInt(p.size))
	}
	values := stats.Cumulate(p.histograms...)
	ranked := func(rank int64) *big.Rat { return big.NewRat(values.Ranked(rank), 1) }
	switch q.statistic {
	case "min":
		return ranked(1)
	case "max":
		return ranked(p.size)
	case "median":
		middle := new(big.Rat).Add(ranked((p.size+1)/2), ranked(p.size/2+1))
		return middle.Quo(middle, big.NewRat(2, 1))
	}
	fraction, _ := q.fraction()
	return ranked(fraction.Rank(p.size))
}

// samples counts those of a quantity's own runs, and those of the others. Each is nil if it does not apply.
func (t *Tally) samples(q quantity) (own, others *SampleCount) {
	var counts [2]*SampleCount
	for i, p := range t.poolsOf(q) {
		if p.column < 0 && p.counted == "" {
			counts[i] = &SampleCount{Finished: p.size, Unfinished: p.unfinished}
		}
	}
	return counts[0], counts[1]
}

// estimate puts an interval around a quantity's value.
func (t *Tally) estimate(q quantity, value *big.Rat, level stats.Level) stats.Estimate {
	pools := t.poolsOf(q)
	ours, theirs, seeds := pools[0], new(pool), t.study.seedsIn(q.where).Len()
	if q.relation != stats.Alone {
		theirs = pools[1]
	}
	var e stats.Estimate
	if ours == theirs {
		e.Absence = stats.Constant // the runs are set against themselves
	} else if fraction, isQuantile := q.fraction(); isQuantile {
		e = stats.Quantile(fraction, ours.histograms, q.relation, theirs.histograms, seeds, ours.totals.Trials || theirs.totals.Trials, level)
	} else if q.statistic == "mean" {
		e = stats.Mean(ours.totals, q.relation, theirs.totals, level)
	} else if e = stats.Mean(ours.totals.Summed(), q.relation, theirs.totals.Summed(), level); q.relation != stats.Over {
		e = e.Divided(1 / float64(seeds))
	}
	e = e.Divided(float64(t.unit(q)))
	if e.Mean = approximate(value); e.Absence != "" {
		e.Low, e.High = e.Mean, e.Mean
	}
	e.Low, e.High = min(e.Low, e.Mean), max(e.High, e.Mean)
	return e
}

func intervalOf(e stats.Estimate, level stats.Level) *Interval {
	return &Interval{Confidence: float64(level), Low: e.Low, High: e.High, Absence: string(e.Absence)}
}
