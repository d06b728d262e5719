package study

import (
	"fmt"
	"hash/fnv"
	"math"
	"math/rand/v2"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/morphsim/morphsim/internal/yamltree"
)

// groupsTogether returns each list of rows under together, which is one such list or a list of them.
func (p *parser) groupsTogether() (groups [][]*node) {
	n := p.keys["together"]
	if n == nil || len(n.List()) == 0 {
		return nil
	}
	if n.List()[0].Kind != yaml.SequenceNode {
		return [][]*node{n.List()}
	}
	for _, group := range n.List() {
		groups = append(groups, group.List())
	}
	return groups
}

// declareTogether adds to params each one that only together names, with the values that it has there.
func (p *parser) declareTogether() error {
	params := &node{Kind: yaml.MappingNode, Line: p.root.Line}
	if n := p.keys["params"]; n != nil && n.Kind != yaml.MappingNode && !n.Blank() {
		return nil // which parseParams reports
	} else if n != nil {
		params.Line, params.Fields = n.Line, slices.Clone(n.Fields)
	}
	declared, seen := len(params.Fields), map[[2]string]bool{}
	for _, row := range slices.Concat(p.groupsTogether()...) {
		fields, err := row.Mapping("a row of together")
		if err != nil {
			return err
		}
		for _, f := range fields {
			name, value := yamltree.Fold(f.Key.Text), f.Value.Text
			at := slices.IndexFunc(params.Fields, func(g yamltree.Field) bool { return yamltree.Fold(g.Key.Text) == name })
			if at < 0 {
				at, params.Fields = len(params.Fields), append(params.Fields, yamltree.Field{Key: f.Key, Value: &node{Kind: yaml.SequenceNode, Line: f.Key.Line}})
			}
			if canonical, err := canonicalSetting(value); err == nil {
				value = canonical
			}
			if key := [2]string{name, value}; at >= declared && !seen[key] {
				seen[key], params.Fields[at].Value.Items = true, append(params.Fields[at].Value.Items, f.Value)
			}
		}
		p.keys["params"] = params
	}
	return nil
}

// parseDesign links the axes whose full product is not wanted.
func (p *parser) parseDesign() error {
	var groups []string
	for _, rows := range p.groupsTogether() {
		text, err := p.parseTogether(rows)
		if err != nil {
			return err
		}
		groups = append(groups, text)
	}
	if len(groups) > 0 {
		p.design = append(p.design, setting{key: "together", text: "[" + strings.Join(groups, ", ") + "]"})
	}
	if n := p.keys["hypercube"]; n != nil {
		if err := p.parseHypercube(n); err != nil {
			return err
		}
	}
	if n := p.keys["skip_unused"]; n != nil {
		if skip, err := parseBool(n, "skip_unused"); err != nil || !skip {
			return err
		}
		p.design = append(p.design, setting{key: "skip_unused", text: "true"})
		return p.skipUnused(n)
	}
	return nil
}

// freeParams lists the params that nothing has linked yet.
func (s *Study) freeParams() (names []string) {
	for _, f := range s.factors() {
		if axis := s.Axes[f.axes[0]]; f.rows == nil && axis.IsParam() {
			names = append(names, axis.Name)
		}
	}
	return names
}

func (p *parser) parseTogether(rows []*node) (canonical string, err error) {
	var f factor
	var texts []string
	for _, n := range rows {
		record, err := n.Record("a row of together", p.freeParams()...)
		if err != nil {
			return "", err
		}
		var axes, row []int
		for i, axis := range p.Axes {
			if value := record[axis.Name]; value != nil {
				positions, err := axis.parsePositions(value)
				if err != nil {
					return "", err
				} else if len(positions) != 1 {
					return "", value.Errorf("a row of together gives %s one value", axis.Name)
				}
				axes, row = append(axes, i), append(row, positions[0])
			}
		}
		if len(axes) < 2 || f.axes != nil && !slices.Equal(axes, f.axes) {
			return "", n.Errorf("every row of together names the same params, two or more, as in {latency: 1, timeout: 10}")
		}
		f.axes, f.rows, texts = axes, append(f.rows, row), append(texts, p.selectorYAML(selecting(axes, row)))
	}
	if len(rows) == 0 || p.link(f) < len(rows) {
		return "", p.keys["together"].Errorf("together has an empty list, or a row twice")
	}
	return "[" + strings.Join(texts, ", ") + "]", nil
}

// link adds a factor, with each of its rows once, and returns how many that leaves.
func (s *Study) link(f factor) int {
	seen := map[string]bool{}
	f.rows = slices.DeleteFunc(f.rows, func(row []int) bool {
		key := fmt.Sprint(row)
		twice := seen[key]
		seen[key] = true
		return twice
	})
	f.size = len(f.rows)
	s.linked = append(s.linked, f)
	return f.size
}

func (p *parser) parseHypercube(n *node) (err error) {
	record := map[string]*node{"points": n}
	if n.Kind == yaml.MappingNode {
		if record, err = n.Record("hypercube", "points", "params", "seed"); err != nil {
			return err
		} else if record["points"] == nil {
			return n.Errorf("hypercube needs a number of points")
		}
	}
	points, err := readWhole(record["points"], "points", 2, maxAxisValues)
	seed, names := int64(1), slices.DeleteFunc(p.freeParams(), func(name string) bool { return len(p.axis(name).Values) == 1 })
	if n := record["seed"]; n != nil && err == nil {
		seed, err = readWhole(n, "seed", 1, math.MaxUint32)
	}
	if n := record["params"]; n != nil && err == nil {
		names = nil
		err = readNames(n, "params", func(at *node, _ string) error {
			name, err := at.Choice("param", p.freeParams())
			names = append(names, name)
			return err
		})
	}
	if err != nil {
		return err
	} else if len(names) == 0 {
		return n.Errorf("hypercube has no param to sample; give some several values under params")
	}
	slices.Sort(names)
	names = slices.Compact(names)
	f := factor{rows: make([][]int, points)}
	for _, name := range names {
		f.axes = append(f.axes, slices.Index(p.axisNames(), name))
		for i, position := range stratify(name, uint64(seed), int(points), len(p.axis(name).Values)) {
			f.rows[i] = append(f.rows[i], position)
		}
	}
	slices.SortFunc(f.rows, slices.Compare)
	p.link(f)
	p.design = append(p.design, setting{key: "hypercube", text: fmt.Sprintf("{points: %d, params: %s, seed: %d}", points, listYAML(names), seed)})
	return nil
}

// stratify takes one of some values from each of as many equal parts as there are points, and shuffles them.
// It uses only integers and the generator's own output, since the cells of stored bundles depend on it.
func stratify(name string, seed uint64, points, values int) []int {
	stream := fnv.New64a()
	stream.Write([]byte(name))
	source := rand.NewPCG(seed, stream.Sum64())
	below := func(n int) int { return int(source.Uint64() % uint64(n)) }
	positions := make([]int, points)
	for part := range positions {
		first, end := part*values/points, (part+1)*values/points
		other := below(part + 1)
		positions[part] = positions[other]
		positions[other] = first + below(max(end-first, 1))
	}
	return positions
}

// skipUnused links the study's own params with the demands and faults that use them,
// and keeps once the cells that differ only in a param which they do not use.
func (p *parser) skipUnused(at *node) error {
	own := func(axis int) bool {
		return p.Axes[axis].IsParam() && !p.sets(p.Axes[axis].Name)
	}
	joined := factor{rows: [][]int{nil}}
	for _, f := range p.factors() {
		if !slices.ContainsFunc(f.axes, own) && !p.Axes[f.axes[0]].usesParams() {
			continue
		}
		if len(joined.rows)*f.size > maxCells {
			return at.Errorf("before any is skipped, the demands, faults and params of your own have more than the limit of %d combinations", maxCells)
		}
		var longer [][]int
		for _, start := range joined.rows {
			for i := range f.size {
				longer = append(longer, slices.Concat(start, f.row(i)))
			}
		}
		joined.axes, joined.rows = append(joined.axes, f.axes...), longer
		p.linked = slices.DeleteFunc(p.linked, func(other factor) bool { return other.axes[0] == f.axes[0] })
	}
	for _, row := range joined.rows {
		var used []string
		for i, axis := range joined.axes { // demands and faults come before params
			if d := p.Axes[axis].definitions[p.Axes[axis].Values[row[i]]]; d != nil {
				used = append(used, d.params()...)
			} else if own(axis) && !slices.Contains(used, p.Axes[axis].Name) {
				row[i] = unusedPosition
			}
		}
	}
	if len(joined.axes) > 0 {
		p.link(joined)
	}
	return nil
}

func (d *definition) params() (names []string) {
	for _, s := range d.allSettings() {
		names = append(names, s.params()...)
	}
	return names
}

func (a Axis) usesParams() bool {
	return slices.ContainsFunc(a.Values, func(value string) bool { return a.definitions[value] != nil && len(a.definitions[value].params()) > 0 })
}
