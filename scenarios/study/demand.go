package study

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/morphsim/morphsim/faults"
	"github.com/morphsim/morphsim/internal/numeral"
	"github.com/morphsim/morphsim/internal/yamltree"
	"github.com/morphsim/morphsim/scenarios/world"
)

const (
	lastPhase = 1_000_000
	noWindow  = "none"
	csvKey    = "csv"
)

func (d *definition) demand(p point) (world.Demand, error) {
	demand := world.Demand{Name: p[demandColumn]}
	var more world.Windows
	var hasWindow, hasError bool
	for _, s := range d.settings {
		var err error
		switch value := s.at(p); s.key {
		case "forecast":
			hasWindow = true
			demand.Forecast, more.Forecast, err = parseWindows(value)
		case "need":
			hasWindow = true
			demand.Need, more.Need, err = parseWindows(value)
		case "need_probability":
			demand.Random = true
			demand.NeedProbability, err = faults.ParseProbability(value)
		case "forecast_error":
			hasError = true
			demand.ForecastError, err = faults.ParseProbability(value)
		}
		if err != nil {
			return demand, s.fault(p, fmt.Errorf("%s: %w", s.key, err))
		}
	}
	if hasWindow && demand.Random || hasError && !demand.Random {
		return demand, yamltree.ErrorAt(d.line, "a demand has windows (forecast, need) or else is random (need_probability, and perhaps forecast_error)")
	}
	if len(more.Forecast)+len(more.Need) > 0 {
		demand.More = &more
	}
	return demand, nil
}

// parseWindows returns the earliest window, and any others.
func parseWindows(text string) (first faults.Optional[faults.Span], rest []faults.Span, err error) {
	if text == noWindow {
		return first, nil, nil
	}
	for part := range strings.SplitSeq(text, listSeparator) {
		var window faults.Span
		phases, err := parseSpan(part)
		if err == nil {
			window.From, window.To, err = phases.Whole(0, lastPhase)
		}
		if err != nil {
			return first, nil, err
		}
		rest = append(rest, window)
	}
	slices.SortStableFunc(rest, func(a, b faults.Span) int { return cmp.Compare(a.From, b.From) })
	return faults.Some(rest[0]), rest[1:], nil
}

// readDemandFile puts the windows of a CSV file in place of its name, so that a bundle stands without it.
func readDemandFile(record map[string]*node, folder string) error {
	n := record[csvKey]
	name, err := n.Scalar(csvKey)
	if err != nil {
		return err
	} else if len(record) > 2 {
		return n.Errorf("a demand from a csv has only a name beside it")
	}
	if !filepath.IsAbs(name) {
		name = filepath.Join(folder, name)
	}
	data, err := yamltree.ReadFile(name)
	if err != nil {
		return n.Errorf("csv: %v", err)
	}
	marked, err := readPhases(data)
	if err != nil {
		return n.Errorf("%s: %v", name, err)
	}
	for column, phases := range marked {
		record[column] = &node{Kind: yaml.ScalarNode, Line: n.Line, Text: windowsOf(phases)}
	}
	return nil
}

var zeroFraction = regexp.MustCompile(`^([01])[.,]0+$`)

var marks = map[string]bool{"1": true, "true": true, "yes": true, "y": true, "x": true, "0": false, "false": false, "no": false, "n": false, "": false}

// readPhases returns the phases that are marked in each of the columns need and forecast.
func readPhases(data []byte) (map[string][]int64, error) {
	table, titles, err := openSheet(data)
	if err != nil {
		return nil, err
	}
	marked, seen, phaseAt := map[string][]int64{}, map[int64]bool{}, slices.Index(titles, "phase")
	for {
		row, err := table.Read()
		switch {
		case errors.Is(err, io.EOF) && len(seen) > 0:
			return marked, nil
		case errors.Is(err, io.EOF):
			return nil, errors.New("it has no row under its titles")
		case err != nil:
			return nil, err
		}
		line, _ := table.FieldPos(0)
		row = append(row, make([]string, len(titles))...) // a spreadsheet may leave out empty cells at the end
		if strings.TrimSpace(strings.Join(row, "")) == "" {
			continue
		}
		phase, err := numeral.Whole(strings.TrimSpace(row[phaseAt]), int64(0), lastPhase)
		if err != nil {
			return nil, fmt.Errorf("line %d: phase: %w", line, err)
		}
		if seen[phase] {
			return nil, fmt.Errorf("line %d: phase %d is given twice", line, phase)
		}
		seen[phase] = true
		for i, title := range titles {
			if title != "need" && title != "forecast" {
				continue
			}
			cell := zeroFraction.ReplaceAllString(strings.TrimSpace(row[i]), "$1")
			if mark, known := marks[strings.ToLower(cell)]; !known {
				return nil, fmt.Errorf("line %d: %s is %.80q; write 1 or 0, TRUE or FALSE, or yes or no", line, title, row[i])
			} else if mark {
				marked[title] = append(marked[title], phase)
			} else if marked[title] == nil {
				marked[title] = nil
			}
		}
	}
}

// openSheet reads the titles, with whichever of a spreadsheet's separators gives the columns that a demand needs.
func openSheet(data []byte) (table *csv.Reader, titles []string, err error) {
	data, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil {
		return nil, nil, err
	}
	data = bytes.ReplaceAll(bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n")), []byte("\r"), []byte("\n"))
	if bytes.HasPrefix(data, []byte("sep=")) {
		data = data[max(bytes.IndexByte(data, '\n'), 0):]
	}
	for _, separator := range ",;\t" {
		table = csv.NewReader(bytes.NewReader(data))
		table.Comma, table.FieldsPerRecord = separator, -1
		first, _ := table.Read() // under another separator it need not be readable
		if titles = namesOf(first, func(title string) string { return yamltree.Fold(strings.TrimSpace(title)) }); !slices.Contains(titles, "need") {
			continue
		} else if !slices.Contains(titles, "phase") {
			return nil, nil, errors.New("it has no column phase")
		}
		return table, titles, nil
	}
	return nil, nil, errors.New("its first line must name the columns phase and need, and may name forecast")
}

// windowsOf joins neighbouring phases.
func windowsOf(phases []int64) string {
	var windows []faults.Span
	for _, phase := range slices.Sorted(slices.Values(phases)) {
		if last := len(windows) - 1; last >= 0 && windows[last].To+1 >= phase {
			windows[last].To = phase
		} else {
			windows = append(windows, faults.Exactly(phase))
		}
	}
	return strings.Join(namesOf(windows, faults.Span.String), listSeparator)
}
