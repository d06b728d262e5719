package inventory

import (
	"slices"

	"github.com/morphsim/morphsim/faults"
	"github.com/morphsim/morphsim/kernel"
	"github.com/morphsim/morphsim/kernel/inventory"
	"github.com/morphsim/morphsim/scenarios/fixture"
	"github.com/morphsim/morphsim/scenarios/internal/inventory/oracle"
	"github.com/morphsim/morphsim/sim"
	"github.com/morphsim/morphsim/sim/trace"
)

// This file declares what the fault bend can make wrong.

// An order is what a coordinator is to settle, and how.
type order struct {
	Claim inventory.Claim
	Jobs  []inventory.Job
}

// A receipt is what the surveyor says of a walk.
type receipt struct {
	inventory.Totals
	Complete, Unreadable bool
}

var (
	// An order is bent before its proposal is made, and a config afterwards, so that the two differ.
	orderPoint   = sim.NewBendable[order]("inventory_order")
	configPoint  = sim.NewBendable[order]("inventory_config")
	receiptPoint = sim.NewBendable[receipt]("inventory_receipt")

	// A coordinator asks whichever owner its proposal names, so that must be the surveyor or no owner at all.
	grantPoints = fixture.NewGrantPoints(func(_, after *kernel.Proposal) bool {
		return !slices.ContainsFunc(after.Plan, func(e kernel.Effect) bool { return e.Owner != SurveyorName && e.Owner != kernel.Store && e.Owner != "" })
	})
)

// ReceiptBends is where any surveyor can be made to lie.
var ReceiptBends = faults.BendPoint{Shape: receiptPoint.Shape, Offers: 2}

func bendPoints() []faults.BendPoint {
	return append(grantPoints.List(1), ReceiptBends,
		faults.BendPoint{Shape: orderPoint.Shape, Offers: 1}, faults.BendPoint{Shape: configPoint.Shape, Offers: 1})
}

// receiptOf returns the result that a walk's receipt gives.
func receiptOf(ctx *sim.Context, result inventory.Result) kernel.Payload {
	said := receipt{Totals: result.Totals, Complete: result.Complete}
	if _, bent := sim.Bend(ctx, receiptPoint, "", "", &said); bent {
		ctx.Record(&oracle.FalseReceipt{Totals: trace.FileTotals(said.Totals), Complete: said.Complete, Unreadable: said.Unreadable})
	}
	if said.Unreadable {
		return "{"
	}
	result.Totals, result.Complete = said.Totals, said.Complete
	return kernel.Encode(result)
}
