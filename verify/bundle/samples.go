package bundle

import (
	"encoding/csv"
	"errors"
	"io"
	"iter"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/morphsim/morphsim/scenarios/study"
)

const samplesHeader = "run,metric,subject,value,finished\n"

func appendSample(fields []string, run string, sample study.Sample) []string {
	finished := "0"
	if sample.Finished {
		finished = "1"
	}
	return append(fields, SpreadsheetText(run), sample.Metric, SpreadsheetText(sample.Subject), strconv.FormatInt(sample.Value, 10), finished)
}

// SampledBlocks is Blocks, with each row's Samples. It ends with an error
// unless every line of samples.csv belongs to a run, in the order of the runs.
func (b *Bundle) SampledBlocks() iter.Seq2[[]Row, error] {
	if b.format < sampledFormat {
		return b.Blocks()
	}
	return func(yield func([]Row, error) bool) {
		file, err := os.Open(b.path(samplesFile))
		if err != nil {
			yield(nil, unreadable(samplesFile, err))
			return
		}
		defer file.Close() //nolint:errcheck // It was only read.
		r := &sampleReader{reader: csv.NewReader(file), metrics: b.Study.Sampled()}
		if r.reader.ReuseRecord = true; r.advance() != nil || strings.Join(r.next, ",")+"\n" != samplesHeader {
			yield(nil, damaged(samplesFile, "does not start with the columns %s", strings.TrimSpace(samplesHeader)))
			return
		}
		failed := r.advance()
		for rows, err := range b.Blocks() {
			for i := 0; i < len(rows) && failed == nil; i++ {
				rows[i].Samples, failed = r.samplesOf(rows[i].ID)
			}
			if err = errors.Join(err, failed); !yield(rows, err) || err != nil {
				return
			}
		}
		if r.next != nil {
			yield(nil, damaged(samplesFile, "has a sample out of order, or of no run: %.200q", strings.Join(r.next, ",")))
		}
	}
}

// A sampleReader is one line ahead.
type sampleReader struct {
	reader  *csv.Reader
	metrics []string
	next    []string // nil at the end
}

func (r *sampleReader) advance() (err error) {
	if r.next, err = r.reader.Read(); err != nil && !errors.Is(err, io.EOF) {
		return unreadable(samplesFile, err)
	}
	return nil
}

func (r *sampleReader) samplesOf(run string) (samples []study.Sample, err error) {
	for id := SpreadsheetText(run); err == nil && r.next != nil && r.next[0] == id; err = r.advance() {
		metric := slices.Index(r.metrics, r.next[1])
		value, err := strconv.ParseInt(r.next[3], 10, 64)
		if metric < 0 || err != nil || r.next[4] != "0" && r.next[4] != "1" {
			return nil, damaged(samplesFile, "has %.200q, which is no sample of this study", strings.Join(r.next, ","))
		}
		samples = append(samples, study.Sample{Metric: r.metrics[metric], Subject: strings.TrimPrefix(r.next[2], "'"), Value: value, Finished: r.next[4] == "1"})
	}
	return samples, err
}
