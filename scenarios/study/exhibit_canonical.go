package study

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/morphsim/morphsim/internal/numeral"
)

func (s *Study) exhibitYAML(e *exhibit, dimensions []string) string {
	fields := []string{"name: " + scalarYAML(e.name)}
	add := func(key, value string, given bool) {
		if given {
			fields = append(fields, key+": "+value)
		}
	}
	add("caption", scalarYAML(e.caption), e.caption != "")
	for d, key := range dimensions {
		add(key, valuesYAML(namesOf(e.axes[d], func(axis int) string { return s.Axes[axis].Name })), len(e.axes[d]) > 0)
	}
	if len(e.shown) == 1 {
		fields = append(fields, s.shownYAML(e, e.shown[0])...)
	}
	add("values", "["+strings.Join(namesOf(e.shown, func(v shown) string { return mappingYAML(s.shownYAML(e, v)) }), ", ")+"]", len(e.shown) > 1)
	add("labels", mappingYAML(namesOf(slices.Sorted(maps.Keys(e.labels)), func(name string) string {
		return scalarYAML(name) + ": " + scalarYAML(e.labels[name])
	})), len(e.labels) > 0)
	add("order", mappingYAML(namesOf(slices.Sorted(maps.Keys(e.order)), func(axis int) string {
		return scalarYAML(s.Axes[axis].Name) + ": " + listYAML(namesOf(e.order[axis], func(p int) string { return s.Axes[axis].Values[p] }))
	})), len(e.order) > 0)
	add("width", strconv.FormatInt(e.width, 10)+"pt", e.width > 0)
	if add("confidence", noConfidence, e.confidence == nil); e.confidence != nil {
		add("confidence", numeral.Exact(e.confidence), true)
	}
	add("log", "x", e.logX && !e.logY)
	add("log", scalarYAML("y"), e.logY && !e.logX)
	add("log", listYAML([]string{"x", "y"}), e.logX && e.logY)
	return mappingYAML(fields)
}

func (s *Study) shownYAML(e *exhibit, v shown) []string {
	if e.form == Distribution {
		v.statistic = cdfKey
	}
	fields := s.quantityYAML(v.quantity)
	if v.label != "" {
		fields = append(fields, "label: "+scalarYAML(v.label))
	}
	if v.unit != "" {
		fields = append(fields, "unit: "+scalarYAML(v.unit))
	}
	if v.digits >= 0 {
		fields = append(fields, "digits: "+strconv.FormatInt(v.digits, 10))
	}
	if v.scale.Cmp(truth(true)) != 0 {
		fields = append(fields, "scale: "+numeral.Exact(v.scale))
	}
	return fields
}
