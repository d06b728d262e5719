package bundle

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"fmt"

	"github.com/klauspost/compress/zstd"

	"github.com/morphsim/morphsim/scenarios/study"
)

// A Block is the finished bytes of one span of runs.
type Block struct {
	span    Span
	rows    []byte
	samples []byte
	traces  []byte // empty if the block keeps none
	fired   Fired
}

// A Packer turns runs into blocks. Each goroutine has its own, so that
// compression runs on every core.
type Packer struct {
	study       *study.Study
	compressor  *zstd.Encoder
	rows        bytes.Buffer
	table       *csv.Writer
	samples     bytes.Buffer
	sampleTable *csv.Writer
	fields      []string
	traces      *bytes.Buffer // nil until the block keeps a trace
	fired       Fired
}

// NewPacker returns a packer for the runs of a study.
func NewPacker(s *study.Study) (*Packer, error) {
	p := &Packer{study: s, fired: Fired{}}
	p.table, p.sampleTable = csv.NewWriter(&p.rows), csv.NewWriter(&p.samples)
	var err error
	p.compressor, err = zstd.NewWriter(nil, zstd.WithEncoderConcurrency(1), zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithWindowSize(1<<20))
	return p, err
}

// Add appends the next run of a block. It stores the trace, which is JSON
// Lines, only if the study keeps it.
func (p *Packer) Add(row Row, trace []byte) error {
	if err := p.addRow(row); err != nil || !keeps(p.study, row) {
		return err
	}
	if len(trace) > maxTraceBytes {
		return fmt.Errorf("the trace is larger than the limit of %d MiB", maxTraceBytes>>20)
	}
	if p.traces == nil {
		p.traces = new(bytes.Buffer)
		p.compressor.Reset(p.traces)
	}
	if err := json.NewEncoder(p.compressor).Encode(heading{Run: row.ID, Lines: bytes.Count(trace, []byte{'\n'})}); err != nil {
		return err
	}
	_, err := p.compressor.Write(trace)
	return err
}

// AddFired notes that a rule fired in a run of a cell.
func (p *Packer) AddFired(cell, rule int) { p.fired.Add(cell, rule) }

func (p *Packer) addRow(row Row) error {
	for _, sample := range row.Samples {
		p.fields = appendSample(p.fields[:0], row.ID, sample)
		if err := p.sampleTable.Write(p.fields); err != nil {
			return err
		}
	}
	p.fields = appendRow(p.fields[:0], p.study, row)
	return p.table.Write(p.fields)
}

// Seal returns what was added as the block of a span, and starts the next.
func (p *Packer) Seal(span Span) (Block, error) {
	p.table.Flush()
	p.sampleTable.Flush()
	block := Block{span: span, rows: bytes.Clone(p.rows.Bytes()), samples: bytes.Clone(p.samples.Bytes()), fired: p.fired}
	p.fired = Fired{}
	p.rows.Reset()
	p.samples.Reset()
	if p.traces != nil {
		if err := p.compressor.Close(); err != nil {
			return block, err
		}
		block.traces, p.traces = p.traces.Bytes(), nil
	}
	return block, p.table.Error()
}
