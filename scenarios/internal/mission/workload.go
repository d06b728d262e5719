package mission

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strconv"

	"github.com/morphsim/morphsim/sim/trace"
)

// A generator is Marsaglia's 32-bit xorshift. Its first state is the seed.
type generator struct{ state uint32 }

func (g *generator) below(n uint32) int64 {
	s := g.state
	s ^= s << 13
	s ^= s >> 17
	s ^= s << 5
	g.state = s
	return int64(s % n)
}

func (g *generator) task(phase int, needsSpecialist bool) *trace.Task {
	task := &trace.Task{ID: "task:" + strconv.Itoa(phase), Version: 1, Type: trace.Sum, Values: make([]int64, 16+g.below(25))}
	for i := range task.Values {
		task.Values[i] = g.below(121) - 20
	}
	if needsSpecialist {
		task.Type = trace.Variance
	}
	return task
}

func revise(task *trace.Task) *trace.Task {
	revision := &trace.Task{ID: task.ID, Version: task.Version + 1, Type: task.Type, Values: slices.Clone(task.Values)}
	for i := 0; i < len(revision.Values); i += 3 {
		revision.Values[i]++
	}
	return revision
}

// compute returns a task's sum, or its exact population variance.
func compute(task *trace.Task) trace.Fraction {
	var sum, squares int64
	for _, value := range task.Values {
		sum, squares = sum+value, squares+value*value
	}
	if task.Type == trace.Sum {
		return trace.Fraction{Numerator: sum, Denominator: 1}
	}
	n := int64(len(task.Values))
	value := trace.Fraction{Numerator: n*squares - sum*sum, Denominator: n * n}
	common, rest := value.Denominator, value.Numerator
	for rest != 0 {
		common, rest = rest, common%rest
	}
	return trace.Fraction{Numerator: value.Numerator / common, Denominator: value.Denominator / common}
}

// perform does a task. Digests cover compact JSON with sorted keys.
func perform(task *trace.Task) *trace.Artifact {
	json := append(make([]byte, 0, 256), '[')
	for _, value := range task.Values {
		json = append(strconv.AppendInt(json, value, 10), ',')
	}
	json[len(json)-1] = ']'
	artifact := &trace.Artifact{ID: task.ID, Version: task.Version, InputDigest: sha256.Sum256(json), Value: compute(task)}

	json = append(append(json[:0], `{"dependencies":[],"id":"`...), task.ID...)
	json = hex.AppendEncode(append(json, `","inputDigest":"sha256:`...), artifact.InputDigest[:])
	artifact.Digest = sha256.Sum256(appendResult(json, artifact))
	return artifact
}

func writeReport(finals []*trace.Artifact) *trace.Report {
	report := &trace.Report{Entries: make([]trace.ReportEntry, len(finals))}
	json := append(make([]byte, 0, 192*len(finals)), `{"entries":[`...)
	for i, artifact := range finals {
		report.Entries[i] = trace.ReportEntry{ID: artifact.ID, Version: artifact.Version, Value: artifact.Value, Digest: artifact.Digest}
		json = hex.AppendEncode(append(json, `{"digest":"sha256:`...), artifact.Digest[:])
		json = append(appendResult(append(append(json, `","id":"`...), artifact.ID...), artifact), ',')
	}
	report.Digest = sha256.Sum256(append(json[:len(json)-1], "]}"...))
	return report
}

// appendResult closes the string before it, and ends an object with a value and a version.
func appendResult(json []byte, artifact *trace.Artifact) []byte {
	json = strconv.AppendInt(append(json, `","value":{"denominator":`...), artifact.Value.Denominator, 10)
	json = strconv.AppendInt(append(json, `,"numerator":`...), artifact.Value.Numerator, 10)
	return append(strconv.AppendInt(append(json, `},"version":`...), int64(artifact.Version), 10), '}')
}
