package bundle

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"iter"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/morphsim/morphsim/scenarios/study"
)

// ViolationsColumn is the last metric of every study: how many violations the oracle found.
const ViolationsColumn = "violations"

// A Row is one run's results.
type Row struct {
	study.Run
	Values []study.Value // one for each of the bundle's Metrics
	Digest string        // of the run's trace
	// Samples are those of the study's own metrics. Of the readers, only SampledBlocks sets them.
	Samples []study.Sample
}

// Violations returns how many violations the oracle found.
func (r Row) Violations() int64 { return r.Values[len(r.Values)-1].Number }

// SpreadsheetText puts an apostrophe before text that a spreadsheet would run
// as a formula. Text that starts with an apostrophe gains one too, so that
// removing one leading apostrophe always gives the original.
func SpreadsheetText(text string) string {
	if text != "" && strings.IndexByte("=+-@\t\r'", text[0]) >= 0 {
		return "'" + text
	}
	return text
}

func header(s *study.Study) []string {
	columns := []string{"run"}
	for _, axis := range s.Axes {
		columns = append(columns, axis.Name)
	}
	columns = append(columns, "seed")
	for _, metric := range s.Metrics {
		columns = append(columns, metric.Name)
	}
	return append(columns, "trace_digest")
}

// appendRun appends the fields that say which run a row is.
func appendRun(fields []string, s *study.Study, run study.Run) []string {
	fields = append(fields, SpreadsheetText(run.ID))
	for i, coordinate := range run.Coordinates {
		if !s.Axes[i].Numeric {
			coordinate = SpreadsheetText(coordinate)
		}
		fields = append(fields, coordinate)
	}
	return append(fields, strconv.FormatUint(uint64(run.Seed), 10))
}

func appendRow(fields []string, s *study.Study, row Row) []string {
	fields = appendRun(fields, s, row.Run)
	for i, value := range row.Values {
		switch {
		case s.Metrics[i].Fractional:
			fields = append(fields, value.Text)
		case s.Metrics[i].Text:
			fields = append(fields, SpreadsheetText(value.Text))
		default:
			fields = append(fields, strconv.FormatInt(value.Number, 10))
		}
	}
	return append(fields, row.Digest)
}

// A Cursor reads the rows of runs.csv by run. Going forward costs only the rows
// between; going back costs at most one block.
type Cursor struct {
	study   *study.Study
	shard   Shard
	grid    *study.Walker
	file    *os.File
	reader  *csv.Reader
	base    int64   // where in the file the reader started
	next    int     // the position, among the bundle's rows, of the reader's next row
	offsets []int64 // where each block seen so far starts
	scratch []string
}

// Cursor opens runs.csv. The caller closes the cursor.
func (b *Bundle) Cursor() (*Cursor, error) {
	file, err := os.Open(b.path(runsFile))
	if err != nil {
		return nil, unreadable(runsFile, err)
	}
	c := &Cursor{study: b.Study, shard: b.Shard, grid: b.Study.NewWalker(), file: file}
	c.restart(0, 0)
	want := header(b.Study)
	if got, err := c.reader.Read(); err != nil || !slices.Equal(got, want) {
		c.Close()
		return nil, damaged(runsFile, "does not start with the columns %s", strings.Join(want, ","))
	}
	return c, nil
}

// Close releases the file.
func (c *Cursor) Close() {
	_ = c.file.Close() // it was only read
}

func (c *Cursor) restart(offset int64, position int) {
	c.base, c.next = offset, position
	c.reader = csv.NewReader(io.NewSectionReader(c.file, offset, 1<<62))
	c.reader.ReuseRecord, c.reader.FieldsPerRecord = true, -1
}

func (c *Cursor) offset() int64 { return c.base + c.reader.InputOffset() }

// At returns the row of the run with the given index in the grid.
func (c *Cursor) At(index int) (Row, error) {
	run := c.grid.Run(index)
	if !c.shard.holds(index) {
		return Row{}, refuse("run %s is not in shard %s", run.ID, c.shard)
	}
	block := index / blockRuns / c.shard.stride()
	position := block*blockRuns + index%blockRuns
	if known := min(block, len(c.offsets)-1); position < c.next || known*blockRuns > c.next {
		c.restart(c.offsets[known], known*blockRuns)
	}
	for {
		if c.next == len(c.offsets)*blockRuns {
			c.offsets = append(c.offsets, c.offset())
		}
		fields, err := c.reader.Read()
		if errors.Is(err, io.EOF) {
			return Row{}, damaged(runsFile, "ends before run %s", run.ID)
		} else if err != nil {
			return Row{}, damaged(runsFile, "cannot be read as far as run %s: %v", run.ID, err)
		}
		if c.next++; c.next > position {
			row, err := c.decode(fields, run)
			if err != nil {
				return Row{}, damaged(runsFile, "row %d, of run %s, %v", position+1, run.ID, err)
			}
			return row, nil
		}
	}
}

func (c *Cursor) decode(fields []string, run study.Run) (Row, error) {
	c.scratch = appendRun(c.scratch[:0], c.study, run)
	metrics := c.study.Metrics
	if want := len(c.scratch) + len(metrics) + 1; len(fields) != want {
		return Row{}, fmt.Errorf("has %d fields, not %d", len(fields), want)
	}
	for i, want := range c.scratch {
		if fields[i] != want {
			return Row{}, fmt.Errorf("has %.200q where %q belongs", fields[i], want)
		}
	}
	fields = fields[len(c.scratch):]
	row := Row{Run: run, Values: make([]study.Value, len(metrics)), Digest: fields[len(metrics)]}
	for i, metric := range metrics {
		var err error
		if metric.Fractional {
			if row.Values[i], err = metric.ParseFraction(fields[i]); err != nil {
				return Row{}, err
			}
		} else if metric.Text {
			row.Values[i].Text = strings.TrimPrefix(fields[i], "'")
		} else if row.Values[i].Number, err = strconv.ParseInt(fields[i], 10, 64); err != nil {
			return Row{}, fmt.Errorf("has %.80q for %s, which is not a whole number", fields[i], metric.Name)
		}
	}
	return row, nil
}

func (c *Cursor) span(span Span) ([]Row, error) {
	rows := make([]Row, span.Len())
	for i := range rows {
		var err error
		if rows[i], err = c.At(span.First + i); err != nil {
			return nil, err
		}
	}
	return rows, nil
}

// Blocks streams the rows a block at a time, in grid order. It ends with an
// error unless the file holds exactly the runs of the grid.
func (b *Bundle) Blocks() iter.Seq2[[]Row, error] {
	return func(yield func([]Row, error) bool) {
		c, err := b.Cursor()
		if err != nil {
			yield(nil, err)
			return
		}
		defer c.Close()
		for span := range b.Shard.spans(b.Study, 0) {
			if rows, err := c.span(span); !yield(rows, err) || err != nil {
				return
			}
		}
		if fields, err := c.reader.Read(); !errors.Is(err, io.EOF) {
			yield(nil, damaged(runsFile, "has an extra row after the last run: %.200q", strings.Join(fields, ",")))
		}
	}
}

// Rows is Blocks, a row at a time.
func (b *Bundle) Rows() iter.Seq2[Row, error] {
	return func(yield func(Row, error) bool) {
		for rows, err := range b.Blocks() {
			if err != nil {
				yield(Row{}, err)
				return
			}
			for _, row := range rows {
				if !yield(row, nil) {
					return
				}
			}
		}
	}
}
