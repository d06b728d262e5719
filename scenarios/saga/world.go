package saga

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/morphsim/morphsim/faults"
	"github.com/morphsim/morphsim/internal/yamltree"
	engine "github.com/morphsim/morphsim/scenarios/internal/saga"
	"github.com/morphsim/morphsim/scenarios/internal/saga/oracle"
	"github.com/morphsim/morphsim/scenarios/world"
	"github.com/morphsim/morphsim/sim"
	"github.com/morphsim/morphsim/sim/trace"
	"github.com/morphsim/morphsim/verify/oracle/verdict"
)

var worldKeys = []string{
	"format", "name", "description", "noun", "params", "owners", "plan", "plans", "workload", "rivals",
	"longest", "timeout", "patience", "faults", "in_doubt", "discipline",
}

func scalar(text string, line int) *node { return &node{Line: line, Kind: yaml.ScalarNode, Text: text} }

var notInAName = regexp.MustCompile(`[^\pL\pN_.-]+`)

// standAlone writes into a tree what it takes from outside: its name, and the arrivals of CSV files.
func standAlone(root *node, file, dir string) error {
	for _, f := range root.Fields { // first, since a later format may have keys that this one lacks
		if yamltree.Fold(f.Key.Text) == "format" {
			if _, err := f.Value.Choice("format of world file", []string{"1"}); err != nil {
				return err
			}
		}
	}
	keys, err := root.Record("a world", worldKeys...)
	if err != nil {
		return err
	}
	if keys["name"] == nil {
		name := notInAName.ReplaceAllString(strings.TrimSuffix(filepath.Base(file), filepath.Ext(file)), "-")
		if world.CheckName(name) != nil {
			name = "world"
		}
		root.Fields = slices.Insert(root.Fields, 0, yamltree.Field{Key: scalar("name", root.Line), Value: scalar(name, root.Line)})
	}
	if keys["workload"] == nil {
		return nil
	}
	return inlineArrivals(keys["workload"], dir)
}

func (r *reader) world(root *node) *engine.World {
	keys := r.record(root, "a world", worldKeys...)
	w := &engine.World{Name: strings.ReplaceAll(strings.ToLower(r.scalar(keys["name"], "name")), " ", "-"), Noun: "saga"}
	if err := world.CheckName(w.Name); err != nil {
		r.fail(keys["name"], "%v", err)
	}
	if n := keys["description"]; n != nil && !n.Blank() {
		w.Description = strings.Join(strings.Fields(r.scalar(n, "description")), " ")
	}
	if n := keys["noun"]; n != nil {
		w.Noun = r.name(n, "a saga")
	}
	r.readDefaults(keys["params"])
	if r.owners(w, root, keys["owners"]); r.err == nil {
		r.plans(w, root, keys["plan"], keys["plans"])
	}
	if r.err != nil {
		return w
	}
	w.Rivals, w.Races = int(r.value(keys["rivals"], "rivals", engine.Rivals, 1)), keys["rivals"] != nil
	r.workload(w, keys["workload"])
	r.longest(w, keys["longest"])
	w.Timeout, w.Patience = r.positive(keys["timeout"], "timeout"), r.positive(keys["patience"], "patience")
	w.InDoubt = r.value(keys["in_doubt"], "in_doubt", engine.Allowance, 0) == 1
	w.Faults, w.Discipline = r.faults(keys["faults"]), r.discipline(keys["discipline"])
	r.checkDefaultsAreUsed(keys["params"])
	return w
}

func (r *reader) readDefaults(n *node) {
	if r.defaults = map[string]*node{}; n != nil {
		for _, f := range r.mapping(n, "params") {
			r.defaults[yamltree.Fold(f.Key.Text)] = f.Value
		}
	}
}

// checkDefaultsAreUsed takes a param that nothing uses for a misspelling.
func (r *reader) checkDefaultsAreUsed(n *node) {
	if n == nil {
		return
	}
	var used []string
	for _, param := range r.params {
		used = append(used, string(param.Name))
	}
	for _, f := range n.Fields {
		if name := yamltree.Fold(f.Key.Text); !slices.Contains(used, name) {
			r.fail(f.Key, "nothing in the world uses $%s; the params that it uses: %s", name, yamltree.ListChoices(used))
		}
	}
}

func (r *reader) positive(n *node, what string) sim.Time {
	length := r.duration(n, what)
	if n != nil && length == 0 {
		r.fail(n, "%s must be more than 0", what)
	}
	return length
}

// longest gives a bound that the file does not state a value that no finite promise is enough for.
func (r *reader) longest(w *engine.World, n *node) {
	keys := r.record(n, "longest", "delay", "outage")
	beyond := max(trace.Minute, 2*w.Slowest())
	for _, owner := range w.Owners {
		if life := sim.Time(owner.Deduplication); life < engine.Forever {
			beyond = max(beyond, 2*life)
		}
		beyond = max(beyond, 2*sim.Time(owner.LookupAge))
	}
	w.Delay = sim.Time(r.value(keys["delay"], "longest.delay", engine.Duration, int64(beyond)))
	w.Outage = sim.Time(r.value(keys["outage"], "longest.outage", engine.Duration, int64(beyond)))
	w.DelayUnstated = keys["delay"] == nil
	if w.Delay < w.Slowest() && !r.guessed {
		r.fail(keys["delay"], "longest.delay is %s, and a request can take %s with no fault: %s on the way, and its owner's latency",
			w.Delay.Duration(), w.Slowest().Duration(), engine.Transit.Duration())
	}
}

func (r *reader) faults(n *node) []trace.Action {
	all := faults.OfServices()
	if n == nil {
		return slices.DeleteFunc(all, func(action trace.Action) bool { return action == trace.Duplicate })
	}
	return subset(r, n, "fault", all)
}

func (r *reader) discipline(n *node) []verdict.Invariant {
	if n == nil {
		return nil
	}
	var all []verdict.Invariant
	for _, rule := range oracle.Discipline {
		all = append(all, rule.Name)
	}
	return subset(r, n, "rule of discipline", all)
}

// subset reads a list of choices, or "all" or "none". Its order is theirs.
func subset[T ~string](r *reader, n *node, what string, all []T) []T {
	choices := []string{"all", "none"}
	for _, choice := range all {
		choices = append(choices, string(choice))
	}
	if n.Blank() {
		r.fail(n, "give at least one %s, or none; valid choices: %s", what, yamltree.ListChoices(choices))
	}
	var chosen []string
	for _, item := range n.List() {
		chosen = append(chosen, choices[r.choice(item, what, choices)])
	}
	return slices.DeleteFunc(all, func(choice T) bool {
		return !slices.Contains(chosen, "all") && !slices.Contains(chosen, string(choice))
	})
}
