package oracle

import (
	"crypto/sha256"
	"slices"
	"strconv"

	"github.com/morphsim/morphsim/sim/trace"
)

// This file is the oracle's own version of the workload, which on purpose shares
// nothing with the workers'.

type xorshift uint32

func (x *xorshift) next() int64 {
	*x ^= *x << 13
	*x ^= *x >> 17
	*x ^= *x << 5
	return int64(*x)
}

func (x *xorshift) values() []int64 {
	count := 16 + x.next()%25
	values := make([]int64, 0, count)
	for range count {
		values = append(values, x.next()%121-20)
	}
	return values
}

func revised(values []int64) []int64 {
	values = slices.Clone(values)
	for chunk := range slices.Chunk(values, 3) {
		chunk[0]++
	}
	return values
}

// answer takes the variance from each value's distance to the mean, scaled by n
// to stay whole. The workers take it from the sum of squares.
func answer(task *trace.Task) trace.Fraction {
	var sum, spread int64
	for _, value := range task.Values {
		sum += value
	}
	if task.Type == trace.Sum {
		return trace.Fraction{Numerator: sum, Denominator: 1}
	}
	n := int64(len(task.Values))
	for _, value := range task.Values {
		spread += (n*value - sum) * (n*value - sum)
	}
	common := divisor(spread, n*n*n)
	return trace.Fraction{Numerator: spread / common, Denominator: n * n * n / common}
}

func divisor(a, b int64) int64 {
	if b == 0 {
		return a
	}
	return divisor(b, a%b)
}

// A text is compact JSON with sorted keys, being written. Task ids need no escaping:
// the judge has matched each to one of its own before it takes a digest.
type text []byte

func (t text) raw(s string) text   { return append(t, s...) }
func (t text) number(n int64) text { return strconv.AppendInt(t, n, 10) }

func (t text) digest(d trace.Digest) text {
	t, _ = d.AppendText(t) // it never fails
	return t
}

func (t text) valueAndVersion(value trace.Fraction, version int) text {
	return t.raw(`","value":{"denominator":`).number(value.Denominator).raw(`,"numerator":`).number(value.Numerator).
		raw(`},"version":`).number(int64(version)).raw("}")
}

func digestOfValues(values []int64) trace.Digest {
	t, before := make(text, 0, 256), "["
	for _, value := range values {
		t, before = t.raw(before).number(value), ","
	}
	return sha256.Sum256(t.raw("]"))
}

func digestOfArtifact(a *trace.Artifact) trace.Digest {
	return sha256.Sum256(make(text, 0, 256).raw(`{"dependencies":[],"id":"`).raw(a.ID).raw(`","inputDigest":"`).digest(a.InputDigest).
		valueAndVersion(a.Value, a.Version))
}

func digestOfReport(report *trace.Report) trace.Digest {
	t, before := make(text, 0, 192*len(report.Entries)).raw(`{"entries":[`), ""
	for _, entry := range report.Entries {
		t, before = t.raw(before).raw(`{"digest":"`).digest(entry.Digest).raw(`","id":"`).raw(entry.ID).valueAndVersion(entry.Value, entry.Version), ","
	}
	return sha256.Sum256(t.raw("]}"))
}
