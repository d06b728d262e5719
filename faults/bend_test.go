package faults_test

import (
	"encoding/json"
	"math"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/morphsim/morphsim/faults"
	"github.com/morphsim/morphsim/sim"
	"github.com/morphsim/morphsim/sim/trace"
)

type (
	person string
	item   struct {
		ID       string
		UnitCost int64
	}
	Stamp struct{ Paid bool }
	order struct {
		Stamp
		Buyer, Seller person
		State         string `json:"status"`
		Items         []item
		Sum           [2]byte
		Note          []byte
		Stock         map[string]uint8
		Limit         *int
		Follows       *order
		Signature     []byte
		Link          *int `json:"-"`
	}
)

var orders = sim.NewBendable[order]("order").Except("signature", "items.id").Values("status", "Open", "Closed").
	Where(func(before, after *order) bool { return after.Seller != "" || before.Seller == "" })

func anOrder() order {
	return order{
		Buyer: "ann", Seller: "bob", State: "Open", Items: []item{{"a", 1}, {"b", 2}, {"c", 3}}, Sum: [2]byte{4, 4}, Note: []byte{2},
		Stock: map[string]uint8{"y": 2, "x": 1}, Limit: new(7), Follows: &order{Buyer: "eve"}, Signature: []byte{9},
	}
}

func orderSurface() *faults.Surface {
	surface := &faults.Surface{Owners: []trace.Actor{"shop"}, Actions: []trace.Action{trace.Drop}, Ops: []trace.Op{"ping"}}
	surface.AddBends(faults.BendPoint{Shape: orders.Shape, Ops: []trace.Op{"buy"}, Offers: 2})
	return surface
}

// offerOrders offers another buyer's order and then anOrder, and returns what became of that.
func offerOrders(t *testing.T, adversary sim.Adversary) (got order, bent sim.Bending, run trace.Trace) {
	w := sim.New(&trace.Begin{}, sim.Options{Adversary: adversary})
	w.Add(sim.Spec{Name: "shop", Durable: process(func(ctx *sim.Context, in *sim.Input) {
		if in.Kind == sim.Started {
			original := anOrder()
			sim.Bend(ctx, orders, "buy", "", &order{Buyer: "cy"})
			got = original
			bent, _ = sim.Bend(ctx, orders, "buy", "", &got)
			require.Equal(t, anOrder(), original, "what the value points to is left as it was")
		}
	})})
	run, err := w.Run()
	require.NoError(t, err)
	return got, bent, run
}

func TestEachWayOfBendingChangesItsFieldAlone(t *testing.T) {
	for keys, change := range map[string]func(*order){
		"field: paid, how: flip":                       func(o *order) { o.Paid = true },
		"field: buyer, how: zero":                      func(o *order) { o.Buyer = "" },
		"field: buyer, how: more":                      func(o *order) { o.Buyer = "annx" },
		"field: buyer, how: less":                      func(o *order) { o.Buyer = "an" },
		"field: seller, how: flip":                     func(o *order) { o.Seller = "cob" },
		"field: buyer, how: same, with: seller":        func(o *order) { o.Buyer = "bob" },
		"field: buyer, how: same, with: follows.buyer": func(o *order) { o.Buyer = "eve" },
		"field: buyer, how: another":                   func(o *order) { o.Buyer = "cy" },
		"field: status, how: set, with: closed":        func(o *order) { o.State = "Closed" },
		"field: items.1.unit_cost, how: most":          func(o *order) { o.Items[1].UnitCost = math.MaxInt64 },
		"field: items.1.unit_cost, how: least":         func(o *order) { o.Items[1].UnitCost = math.MinInt64 },
		"field: items.2.unit_cost, how: flip":          func(o *order) { o.Items[2].UnitCost = -3 },
		"field: items.0, how: omit":                    func(o *order) { o.Items = o.Items[1:] },
		"field: items.2, how: repeat":                  func(o *order) { o.Items = append(o.Items, o.Items[2]) },
		"field: items.1, how: swap":                    func(o *order) { o.Items[0], o.Items[1] = o.Items[1], o.Items[0] },
		"field: sum, how: less":                        func(o *order) { o.Sum[1] = 3 },
		"field: sum, how: flip":                        func(o *order) { o.Sum[0] = 5 },
		"field: note, how: flip":                       func(o *order) { o.Note[0] = 3 },
		"field: stock.1, how: more":                    func(o *order) { o.Stock["y"] = 3 },
		"field: stock.0, how: omit":                    func(o *order) { delete(o.Stock, "x") },
		"field: limit, how: less":                      func(o *order) { *o.Limit = 6 },
		"field: follows, how: zero":                    func(o *order) { o.Follows = nil },
		"field: follows.buyer, how: zero":              func(o *order) { o.Follows.Buyer = "" },
		"field: seller, how: another":                  nil, // no other had one
		"field: seller, how: zero":                     nil, // the point does not allow it
		"field: items.3.unit_cost":                     nil,
		"field: items.0, how: swap":                    nil,
		"field: status, how: set, with: open":          nil,
	} {
		rule, err := parse("do: bend, nth: 2, " + keys)
		require.NoError(t, err, keys)
		require.NoError(t, orderSurface().Check(rule), keys)
		got, bent, run := offerOrders(t, faults.NewInjector([]faults.Rule{rule}, sim.Seed(1), 1))
		want := anOrder()
		if change != nil {
			change(&want)
			assert.Equal(t, &trace.Fault{Do: faults.Bend, What: "order", Field: rule.Bending.Field, How: string(rule.Bending.How), With: bent.With}, run[1].Body, keys)
		}
		assert.Equal(t, want, got, keys)
		assert.Equal(t, change != nil, bent.In(sim.Unplaced(rule.Bending.Field)), keys)
	}
}

func TestDrawnBendsReachEveryWayAndAreWrittenDownExactly(t *testing.T) {
	surface, ways, fields := orderSurface(), map[sim.Way]bool{}, map[string]bool{}
	plain, _ := json.Marshal(anOrder())
	for seed := range sim.Seed(1500) {
		var departures []faults.Rule
		injector := faults.NewInjector([]faults.Rule{{Do: faults.Bend, Nth: faults.Some(faults.Exactly(2))}}, seed, 1)
		injector.WriteDepartures(&departures)
		drawn, bent, _ := offerOrders(t, injector)
		ways[bent.How], fields[sim.Unplaced(bent.Field)] = true, true
		text, _ := json.Marshal(drawn)
		require.NotEqual(t, string(plain), string(text), bent)
		require.Equal(t, anOrder().Signature, drawn.Signature)

		saved, err := parse(strings.Trim(departures[0].String(), "{}"))
		require.NoError(t, err)
		require.NoError(t, surface.Check(saved))
		made := sim.Choices{}
		again, _, _ := offerOrders(t, faults.NewInjector([]faults.Rule{saved}, sim.Recorder{From: seed + 1, Made: made}, 1))
		require.Equal(t, drawn, again, saved)
		require.Empty(t, made, saved)
	}
	assert.Len(t, ways, len(sim.Ways()))
	assert.True(t, fields["items.unit_cost"] && fields["follows.status"] && fields["paid"])
	assert.False(t, fields["items.id"] || fields["link"])
}

func TestABendThatCouldNeverFireIsRefused(t *testing.T) {
	for keys, want := range map[string]string{
		"do: bend, what: ordre":                           `valid choices for "what": order`,
		"do: bend, op: ping":                              "valid choices: buy",
		"do: bend, field: byer":                           "valid choices: paid, buyer, seller",
		"do: bend, field: signature":                      `no field "signature"`,
		"do: bend, field: items.0.id":                     `no field "items.0.id"`,
		"do: bend, field: buyer.0":                        `no field "buyer.0"`,
		"do: bend, field: items.01.unit_cost":             "no field",
		"do: bend, field: buyer, how: most":               "another, flip, less, more, same, zero",
		"do: bend, field: items.0, how: zero":             "omit, repeat, swap",
		"do: bend, field: buyer, how: same, with: status": "follows.buyer, follows.seller, seller",
		"do: bend, field: status, how: set, with: shut":   "Closed, Open",
		"do: bend, field: buyer, how: another, with: 0":   "1, 2",
		"do: bend, how: twist":                            "unknown way",
		"do: bend, with: seller":                          `"with" needs "how"`,
		"do: bend, for: 3":                                "has no length",
		"do: drop, field: buyer":                          "only bend takes",
	} {
		rule, err := parse(keys)
		if err == nil {
			err = orderSurface().Check(rule)
		}
		assert.ErrorContains(t, err, want, keys)
	}
	assert.Panics(t, func() { orders.Except("byer") })
	assert.Panics(t, func() { orders.Values("limit", "many") })
}

func TestAnOfferAllocatesNothingInARunWithNoBend(t *testing.T) {
	w := sim.New(&trace.Begin{}, sim.Options{Adversary: faults.NewInjector([]faults.Rule{{Do: trace.Drop}}, sim.Seed(1), 1)})
	allocations := -1.0
	w.Add(sim.Spec{Name: "shop", Durable: process(func(ctx *sim.Context, _ *sim.Input) {
		allocations = testing.AllocsPerRun(10, func() { sim.Bend(ctx, orders, "buy", "", &order{Buyer: "cy"}) })
	})})
	_, err := w.Run()
	require.NoError(t, err)
	assert.Zero(t, allocations)
}

func TestMoreBendsAddsToHalfOfTheSchedulesAndMovesNoOtherRule(t *testing.T) {
	added := map[int]int{}
	for seed := range sim.Seed(400) {
		surface := orderSurface()
		usual := faults.Random(seed, surface)
		surface.MoreBends = 3
		more := faults.Random(seed, surface)
		for i, rule := range more {
			if i < len(usual) {
				require.Equal(t, usual[i], rule)
			} else {
				require.Equal(t, faults.Bend, rule.Do)
				require.NoError(t, surface.Check(rule))
			}
		}
		added[len(more)-len(usual)]++
	}
	assert.Len(t, added, 4)
	assert.InDelta(t, 200, added[0], 40)
}
