package value

import (
	"regexp"
	"strconv"
	"strings"
)

var fieldName = regexp.MustCompile(`^\w*[a-zA-Z]\w*$`)

// Format writes a value as TLC does.
func (s *Store) Format(v Value) string {
	switch v.Kind() {
	case Model:
		return s.Text(v)
	case Boolean:
		return strings.ToUpper(strconv.FormatBool(v == True))
	case Integer:
		return strconv.FormatInt(v.Int(), 10)
	case String:
		return strconv.Quote(s.Text(v))
	case Set:
		return "{" + s.FormatList(s.Elements(v)) + "}"
	case Function:
		return s.formatFunction(v)
	default:
		return v.Kind().String()
	}
}

// FormatList writes values with commas between them.
func (s *Store) FormatList(values []Value) string {
	parts := make([]string, len(values))
	for i, v := range values {
		parts[i] = s.Format(v)
	}
	return strings.Join(parts, ", ")
}

func (s *Store) formatFunction(v Value) string {
	if items, isSequence := s.Items(v); isSequence {
		return "<<" + s.FormatList(items) + ">>"
	}
	domain, results := s.Parts(v)
	var fields, pairs []string
	for i, key := range s.Elements(domain) {
		result := s.Format(results[i])
		pairs = append(pairs, s.Format(key)+" :> "+result)
		if key.Kind() == String && fieldName.MatchString(s.Text(key)) {
			fields = append(fields, s.Text(key)+" |-> "+result)
		}
	}
	if len(fields) == len(pairs) {
		return "[" + strings.Join(fields, ", ") + "]"
	}
	return "(" + strings.Join(pairs, " @@ ") + ")"
}
