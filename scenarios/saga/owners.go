package saga

import (
	"cmp"
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/morphsim/morphsim/faults"
	"github.com/morphsim/morphsim/internal/yamltree"
	"github.com/morphsim/morphsim/kernel"
	engine "github.com/morphsim/morphsim/scenarios/internal/saga"
	"github.com/morphsim/morphsim/sim"
)

func (r *reader) owners(w *engine.World, root, n *node) {
	if n == nil || len(r.mapping(n, "owners")) == 0 {
		r.fail(cmp.Or(n, root), "a world needs owners, such as `owners: {stock: {effects: {hold: {undo: release}}}}`; %s", howToGetOne)
		return
	}
	if len(n.Fields) > engine.MaxOwners {
		r.fail(n, "%d owners are more than the limit of %d", len(n.Fields), engine.MaxOwners)
		return
	}
	for _, f := range n.Fields {
		name := r.name(f.Key, "an owner")
		if engine.Reserved(name, w.Noun) {
			r.fail(f.Key, "an owner cannot be named %q, which is taken; try %s_service", name, name)
		}
		w.Owners = append(w.Owners, r.owner(name, f))
	}
}

func (r *reader) owner(name string, f yamltree.Field) engine.Owner {
	keys := r.record(f.Value, "the owner "+name, "effects", "deduplication", "lookup", "sealing", "keeps_errors", "latency", "rate_limit")
	owner := engine.Owner{Name: name, Latency: r.distribution(keys["latency"], "latency"), RateLimit: int(r.value(keys["rate_limit"], "rate_limit", engine.Rate, 0))}
	for _, promise := range engine.OwnerPromises {
		if n := keys[promise.Name]; n != nil {
			promise.Set(&owner.Promises, r.value(n, promise.Name, promise.Unit, 0))
		}
	}
	effects := keys["effects"]
	if effects == nil || len(r.mapping(effects, "effects")) == 0 {
		r.fail(cmp.Or(effects, f.Key), "the owner %s needs effects, such as `effects: {charge: {undo: refund}}`", name)
		return owner
	}
	var verbs []string
	for _, e := range effects.Fields {
		effect := r.effect(e)
		for _, verb := range []string{effect.Name, effect.Undo.Name} {
			if yamltree.IndexFolded(verbs, verb) >= 0 {
				r.fail(e.Key, "the owner %s has two calls named %s; give each effect and each undo a name of its own", name, verb)
			} else if verb != "" {
				verbs = append(verbs, verb)
			}
		}
		owner.Effects = append(owner.Effects, effect)
	}
	return owner
}

func (r *reader) effect(f yamltree.Field) engine.Effect {
	keys := r.record(f.Value, "the effect "+f.Key.Text, "undo", "capacity", "route", "reply")
	effect := engine.Effect{Endpoint: r.endpoint(f.Key, "an effect", keys)}
	if n := keys["capacity"]; n != nil {
		effect.Capacity = faults.Some(int(r.value(n, "capacity", engine.Capacity, 0)))
	}
	switch undo := keys["undo"]; {
	case undo == nil || undo.Blank():
	case undo.Kind != yaml.MappingNode:
		effect.Undo = r.endpoint(undo, "an undo", nil)
	default:
		if keys = r.record(undo, "an undo", "name", "route", "reply"); keys["name"] == nil {
			r.fail(undo, "an undo needs a name, as in `undo: {name: refund, route: POST /v1/refunds}`")
		} else {
			effect.Undo = r.endpoint(keys["name"], "an undo", keys)
		}
	}
	return effect
}

var route = regexp.MustCompile(`^(?i:(GET|POST|PUT|PATCH|DELETE)\s+)?(/\S*)$`)

func (r *reader) endpoint(name *node, what string, keys map[string]*node) engine.Endpoint {
	e := engine.Endpoint{Name: r.name(name, what)}
	if op := strings.ToLower(e.Name); !kernel.Op(op).Free() || op == string(faults.LookupOp) {
		r.fail(name, "%s cannot be named %q, which is a call that controllers make of every owner or of their store; add a word, as in %s_item", what, e.Name, e.Name)
	}
	if n := keys["route"]; n != nil {
		if parts := route.FindStringSubmatch(r.scalar(n, "route")); parts != nil {
			e.Method, e.Path = cmp.Or(strings.ToUpper(parts[1]), "POST"), parts[2]
		} else {
			r.fail(n, "%.80q is not a route: write a method (GET, POST, PUT, PATCH or DELETE) and a path, such as POST /v1/charges", n.Text)
		}
	}
	if n := keys["reply"]; n != nil && len(r.mapping(n, "reply")) > 0 {
		e.Reply = string(asJSON(n))
	}
	return e
}

// asJSON keeps the order of keys. A scalar is text unless it is written bare, and is a JSON number or truth value.
func asJSON(n *node) []byte {
	var parts []string
	switch n.Kind {
	case yaml.MappingNode:
		for _, f := range n.Fields {
			parts = append(parts, string(kernel.Encode(f.Key.Text))+":"+string(asJSON(f.Value)))
		}
		return []byte("{" + strings.Join(parts, ",") + "}")
	case yaml.SequenceNode:
		for _, item := range n.Items {
			parts = append(parts, string(asJSON(item)))
		}
		return []byte("[" + strings.Join(parts, ",") + "]")
	}
	if bare := cmp.Or(n.Text, "null"); !n.Quoted && json.Valid([]byte(bare)) {
		return []byte(bare)
	}
	return []byte(kernel.Encode(n.Text))
}

// distribution reads a duration, a range of them, a mean, or percentiles.
func (r *reader) distribution(n *node, what string) sim.Distribution {
	if n == nil {
		return nil
	}
	if n.Kind == yaml.MappingNode {
		return r.table(n, what)
	}
	from, to, ranged := strings.Cut(r.scalar(n, what), "..")
	least := sim.Time(r.valueOf(from, n, what, engine.Duration))
	most := least
	if ranged {
		most = sim.Time(r.valueOf(to, n, what, engine.Duration))
	}
	if least > most && !r.guessed {
		r.fail(n, "%s: the range is reversed; write %s..%s", what, most.Duration(), least.Duration())
	}
	return r.bounded(sim.Uniform(least, max(least, most)), n, what)
}

func (r *reader) bounded(d sim.Distribution, n *node, what string) sim.Distribution {
	if d.Longest() > engine.MaxDrawn {
		r.fail(n, "%s can be %s, and the limit is %s", what, d.Longest().Duration(), engine.MaxDrawn.Duration())
	}
	return d
}

func (r *reader) table(n *node, what string) sim.Distribution {
	const forms = "a duration; a range such as 10ms..50ms; {exponential: MEAN}; or percentiles such as {min: 5ms, p50: 20ms, p99: 1s, max: 2s}"
	if len(n.Fields) == 1 && yamltree.Fold(n.Fields[0].Key.Text) == "exponential" {
		return r.bounded(sim.Exponential(r.duration(n.Fields[0].Value, what)), n, what)
	}
	var table sim.Distribution
	for _, f := range n.Fields {
		share, known := faults.ParseShare(yamltree.Fold(f.Key.Text))
		if !known {
			r.fail(f.Key, "%s: unknown key %.80q; valid choices: %s", what, f.Key.Text, forms)
		}
		table = append(table, sim.Quantile{Share: share, Time: r.duration(f.Value, what)})
	}
	if len(table) == 0 {
		r.fail(n, "%s is empty; valid choices: %s", what, forms)
		return nil
	}
	slices.SortStableFunc(table, func(a, b sim.Quantile) int { return cmp.Compare(a.Share, b.Share) })
	if !r.guessed && !slices.IsSortedFunc(table, func(a, b sim.Quantile) int { return cmp.Compare(a.Time, b.Time) }) {
		r.fail(n, "%s: a higher percentile has a shorter time than a lower one", what)
	}
	// Beyond the rows that are given, it stays at the nearest.
	return r.bounded(slices.Concat(sim.Distribution{{Time: table[0].Time}}, table, sim.Distribution{{Share: sim.AllDraws, Time: table.Longest()}}), n, what)
}
