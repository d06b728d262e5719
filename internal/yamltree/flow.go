package yamltree

import (
	"regexp"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v4"
)

var plainScalar = regexp.MustCompile(`^-?[\w$][\w$.+-]*$`)

// Flow writes the node on one line, as YAML that Read makes the same tree of. It does
// not use the YAML library, whose layout may change while stored bytes may not.
func (n *Node) Flow() string {
	var parts []string
	switch n.Kind {
	case yaml.MappingNode:
		for _, f := range n.Fields {
			parts = append(parts, f.Key.Flow()+": "+f.Value.Flow())
		}
		return "{" + strings.Join(parts, ", ") + "}"
	case yaml.SequenceNode:
		for _, item := range n.Items {
			parts = append(parts, item.Flow())
		}
		return "[" + strings.Join(parts, ", ") + "]"
	}
	if plainScalar.MatchString(n.Text) && !n.Quoted && !strings.EqualFold(n.Text, "null") {
		return n.Text
	}
	if n.Text == "" && !n.Quoted {
		return "null"
	}
	return strconv.Quote(n.Text)
}
