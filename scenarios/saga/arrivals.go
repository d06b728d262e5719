package saga

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"math/big"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"go.yaml.in/yaml/v4"

	"github.com/morphsim/morphsim/internal/numeral"
	"github.com/morphsim/morphsim/internal/yamltree"
	engine "github.com/morphsim/morphsim/scenarios/internal/saga"
	"github.com/morphsim/morphsim/sim/trace"
)

const maxCSVBytes = 64 << 20

// inlineArrivals replaces each workload that names a CSV file by one for each of its plans, with their times.
func inlineArrivals(workload *node, dir string) error {
	var items []*node
	for _, item := range new(*workload).List() {
		keys := map[string]*node{}
		var err error
		if item.Kind == yaml.MappingNode {
			keys, err = item.Record("a workload", batchKeys...)
		} else if strings.EqualFold(filepath.Ext(item.Text), ".csv") {
			keys["csv"] = item
		}
		inlined := []*node{item}
		if err == nil && keys["csv"] != nil {
			inlined, err = inline(item, keys, dir)
		}
		if err != nil {
			return err
		}
		items = append(items, inlined...)
	}
	*workload = node{Line: workload.Line, Kind: yaml.SequenceNode, Items: items}
	return nil
}

func inline(item *node, keys map[string]*node, dir string) (items []*node, err error) {
	path, err := keys["csv"].Scalar("csv")
	switch {
	case err != nil:
		return nil, err
	case dir == "":
		return nil, item.Errorf("a world that is not a file of its own cannot name a CSV file; list the times under at")
	case keys["sagas"] != nil || keys["every"] != nil || keys["at"] != nil:
		return nil, item.Errorf("a workload from a CSV file takes no sagas, every or at")
	case !filepath.IsAbs(path):
		path = filepath.Join(dir, path)
	}
	arrivals, err := readArrivals(path)
	if err != nil {
		return nil, keys["csv"].Errorf("%v", err)
	}
	var plans []string
	times := map[string][]string{}
	for _, a := range arrivals {
		if times[a.plan] == nil {
			plans = append(plans, a.plan)
		}
		times[a.plan] = append(times[a.plan], strconv.FormatInt(a.at, 10)+"ms")
	}
	for _, plan := range plans {
		batch := &node{Line: item.Line, Kind: yaml.MappingNode}
		values := []*node{keys["plan"], keys["start"], scalar(strings.Join(times[plan], ","), item.Line)}
		if plan != "" {
			values[0] = scalar(plan, item.Line)
		}
		for i, key := range []string{"plan", "start", "at"} {
			if values[i] != nil {
				batch.Fields = append(batch.Fields, yamltree.Field{Key: scalar(key, item.Line), Value: values[i]})
			}
		}
		items = append(items, batch)
	}
	return items, nil
}

// An arrival is one row: a time in milliseconds, and a plan or none.
type arrival struct {
	at   int64
	plan string
}

// readArrivals returns the rows of a CSV file in the order of time, counted from the first.
func readArrivals(path string) ([]arrival, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	data, err := io.ReadAll(io.LimitReader(file, maxCSVBytes+1))
	if err = errors.Join(err, file.Close()); err != nil {
		return nil, err
	}
	if len(data) > maxCSVBytes {
		return nil, fmt.Errorf("%s is larger than the limit of %d MiB", path, maxCSVBytes>>20)
	}
	if data, err = yamltree.Unicode(data); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	arrivals, line, err := parseArrivals(data)
	if err != nil {
		return nil, fmt.Errorf("%s:%d: %w", path, line, err)
	}
	slices.SortFunc(arrivals, func(a, b arrival) int { return cmp.Or(cmp.Compare(a.at, b.at), cmp.Compare(a.plan, b.plan)) })
	for i := range slices.Backward(arrivals) {
		arrivals[i].at -= arrivals[0].at
	}
	return arrivals, nil
}

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

func parseArrivals(data []byte) (arrivals []arrival, line int, err error) {
	rows := csv.NewReader(strings.NewReader(lineEnds.Replace(string(data))))
	rows.Comma, rows.FieldsPerRecord, rows.LazyQuotes = separatorOf(data), -1, true
	var layout *columns
	var title error // what is wrong with the first row, unless headings follow it
	var titleLine int
	for line = 1; ; {
		row, err := rows.Read()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, line, err
		}
		line, _ = rows.FieldPos(0)
		for i := range row {
			row[i] = strings.Trim(strings.TrimSpace(row[i]), `"`)
		}
		if strings.Join(row, "") == "" || strings.HasPrefix(row[0], "sep=") {
			continue
		}
		if len(arrivals) == 0 && (layout == nil || layout.headings == 0) {
			if layout = columnsOf(row, rows.Comma); layout.headings > 0 {
				title = nil
				continue
			}
		}
		a, err := layout.read(row)
		switch {
		case err != nil && len(arrivals) == 0 && layout.headings == 0:
			title, titleLine = cmp.Or(title, err), cmp.Or(titleLine, line)
			continue
		case title != nil:
			return nil, titleLine, title
		case err != nil:
			return nil, line, err
		}
		if arrivals = append(arrivals, a); len(arrivals) > engine.MaxSagas {
			return nil, line, fmt.Errorf("more than the limit of %d sagas in one run", engine.MaxSagas)
		}
	}
	if title != nil {
		return nil, titleLine, title
	}
	if len(arrivals) == 0 {
		return nil, line, errors.New("it has no arrivals; " + howToWriteArrivals)
	}
	return arrivals, line, nil
}

// separatorOf returns the commonest of those that spreadsheets write.
func separatorOf(data []byte) rune {
	start := data[:min(len(data), 4096)]
	return slices.MaxFunc([]rune{';', '\t', ','}, func(a, b rune) int {
		return cmp.Compare(bytes.Count(start, []byte{byte(a)}), bytes.Count(start, []byte{byte(b)}))
	})
}

const howToWriteArrivals = "head a column time, with durations (1.5s) or timestamps (2025-03-01T09:30:00Z), or else seconds or ms, with numbers"

// columns says where a row has its time and its plan.
type columns struct {
	time, plan, headings int
	// unit is that of a bare number, if the heading gives one.
	unit         trace.Time
	decimalComma bool
	// stamped says whether the times so far are timestamps.
	stamped *bool
}

var timeHeadings = map[string]trace.Time{
	"time": 0, "at": 0, "start": 0, "arrival": 0, "arrival_time": 0, "timestamp": 0,
	"seconds": trace.Second, "time_s": trace.Second, "ms": 1, "milliseconds": 1, "time_ms": 1,
}

// columnsOf reads the first row. With no headings, the time comes first and the plan second.
func columnsOf(row []string, separator rune) *columns {
	c := &columns{plan: 1, decimalComma: separator != ','}
	at := slices.IndexFunc(row, func(heading string) bool { _, known := timeHeadings[yamltree.Fold(heading)]; return known })
	if at >= 0 {
		c.time, c.plan, c.unit = at, yamltree.IndexFolded(row, "plan"), timeHeadings[yamltree.Fold(row[at])]
		c.headings = len(row)
	}
	return c
}

func (c *columns) read(row []string) (a arrival, err error) {
	if c.time >= len(row) || row[c.time] == "" {
		return a, errors.New("the row has no time")
	}
	if c.headings > 0 && len(row) > c.headings && strings.Join(row[c.headings:], "") != "" {
		return a, fmt.Errorf("the row has %d values, and there are headings for %d; a number takes a decimal point", len(row), c.headings)
	}
	if c.plan >= 0 && c.plan < len(row) {
		a.plan = yamltree.Fold(row[c.plan])
	}
	var stamped bool
	if a.at, stamped, err = c.parseTime(row[c.time]); err == nil && c.stamped != nil && stamped != *c.stamped {
		err = errors.New("timestamps and durations are mixed")
	}
	c.stamped = &stamped
	return a, err
}

var perhapsThousands = regexp.MustCompile(`^[1-9]\d{0,2}[.,]\d{3}$`)

// parseTime reads a timestamp with no zone as UTC, since only the gaps matter.
func (c *columns) parseTime(text string) (ms int64, stamped bool, err error) {
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04:05", "2006-01-02T15:04:05Z0700", "2006-01-02T15:04:05Z07", "2006-01-02T15:04"} {
		if moment, err := time.Parse(layout, strings.Replace(text, " ", "T", 1)); err == nil {
			return moment.UnixMilli(), true, nil
		}
	}
	if c.unit == 1 && perhapsThousands.MatchString(text) {
		return 0, false, fmt.Errorf("%q may be thousands of milliseconds or a fraction of one; write a whole number with no separator", text)
	}
	if c.decimalComma {
		text = strings.Replace(text, ",", ".", 1)
	}
	if number, err := numeral.Parse(text); err == nil && c.unit != 0 {
		number.Mul(number, big.NewRat(int64(c.unit), 1))
		if whole := new(big.Int).Div(number.Num(), number.Denom()); whole.BitLen() < 53 {
			return whole.Int64(), false, nil
		}
	}
	length, err := trace.ParseDuration(text)
	if err != nil {
		return 0, false, fmt.Errorf("%.80q is not a time; %s", text, howToWriteArrivals)
	}
	return int64(length), false, nil
}
