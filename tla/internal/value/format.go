package value

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

var fieldName = regexp.MustCompile(`^\w*[a-zA-Z]\w*$`)

// maxText is about where the text of a value is cut. One that is made of the same
// parts many times can be far longer than its memory.
const maxText = 1 << 20

// Format writes a value as TLC does.
func (s *Store) Format(v Value) string { return s.FormatList([]Value{v}) }

// FormatList writes values with commas between them.
func (s *Store) FormatList(values []Value) string { return s.Abridge(maxText, values...) }

// Abridge is FormatList, with "..." for the elements that would start past some length.
func (s *Store) Abridge(length int, values ...Value) string {
	p := printer{store: s, length: length}
	p.list("", values, "")
	return p.String()
}

type printer struct {
	strings.Builder
	store  *Store
	length int
}

func (p *printer) value(v Value) {
	switch v.Kind() {
	case Model:
		p.WriteString(p.store.Text(v))
	case Boolean:
		p.WriteString(strings.ToUpper(strconv.FormatBool(v == True)))
	case Integer:
		p.WriteString(strconv.FormatInt(v.Int(), 10))
	case String:
		p.WriteString(strconv.Quote(p.store.Text(v)))
	case Set:
		p.list("{", p.store.Elements(v), "}")
	case Function:
		p.function(v)
	default:
		p.WriteString(v.Kind().String())
	}
}

func (p *printer) list(opening string, values []Value, closing string) {
	p.join(opening, ", ", closing, len(values), func(i int) { p.value(values[i]) })
}

func (p *printer) join(opening, between, closing string, items int, item func(int)) {
	p.WriteString(opening)
	for i := range items {
		if i > 0 {
			p.WriteString(between)
		}
		if p.Len() > p.length {
			p.WriteString("...")
			break
		}
		item(i)
	}
	p.WriteString(closing)
}

func (p *printer) function(v Value) {
	if items, isSequence := p.store.Items(v); isSequence {
		p.list("<<", items, ">>")
		return
	}
	domain, results := p.store.Parts(v)
	keys := p.store.Elements(domain)
	if slices.ContainsFunc(keys, func(key Value) bool { return key.Kind() != String || !fieldName.MatchString(p.store.Text(key)) }) {
		p.join("(", " @@ ", ")", len(keys), func(i int) {
			p.value(keys[i])
			p.WriteString(" :> ")
			p.value(results[i])
		})
		return
	}
	p.join("[", ", ", "]", len(keys), func(i int) {
		p.WriteString(p.store.Text(keys[i]) + " |-> ")
		p.value(results[i])
	})
}
