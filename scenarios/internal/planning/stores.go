package planning

import (
	"cmp"

	"github.com/morphsim/morphsim/kernel"
	"github.com/morphsim/morphsim/kernel/plan"
	"github.com/morphsim/morphsim/scenarios/fixture"
	"github.com/morphsim/morphsim/sim"
	"github.com/morphsim/morphsim/sim/trace"
)

// A store takes the effects of the live index or of the archive. It makes whatever
// was approved: which effects are right is the coordinator's duty, which the oracle judges.
type store struct{ fixture.Trouble }

// Judge implements fixture.Service.
func (s *store) Judge(request *kernel.Request) fixture.Ruling {
	switch _, err := eventOf(request); {
	case err != nil:
		return fixture.Ruling{Refusal: kernel.WrongPlan}
	case s.Failing:
		return fixture.Ruling{Refusal: fixture.StoreError}
	}
	return fixture.Ruling{}
}

// Apply implements fixture.Service.
func (s *store) Apply(ctx *sim.Context, request *kernel.Request) kernel.Payload {
	event, _ := eventOf(request) // Judge has read it
	ctx.Record(event)
	return ""
}

// eventOf returns the event of an effect, whose fields are those of its input.
func eventOf(request *kernel.Request) (trace.Body, error) {
	switch request.Op {
	case plan.Deposit:
		return plan.InputOf[*trace.PlanDeposit](request)
	case plan.Summarise:
		return plan.InputOf[*trace.PlanSummary](request)
	default:
		return plan.InputOf[*trace.PlanRefresh](request)
	}
}

// A source answers lookups. The archive is one too, so that only the coordinator
// stands between a query and it.
type source struct {
	store
	project *Project
	name    kernel.Address
}

// Query implements fixture.Querier. It ignores the query's limit, and may give one hit too many.
func (s *source) Query(ctx *sim.Context, request *kernel.Request) *kernel.Reply {
	query, err := kernel.Decode[plan.Query](request.Input)
	at := s.project.index(query.Row)
	switch {
	case err != nil || at < 0 || query.Firing < 0:
		return request.Refuse(kernel.WrongPlan)
	case s.Failing:
		return request.Refuse(fixture.StoreError)
	}
	ctx.Tell(s.project.director, entered{row: at})
	if reply := hindered(ctx, request); reply != nil {
		return reply
	}
	hits := []kernel.Digest{}
	if row := &s.project.rows[at]; query.Firing < len(row.Finds) && row.Finds[query.Firing] == s.name {
		for n := range cmp.Or(row.Hits, min(s.project.plan.MaxHits, mostHits-1)+1) {
			hits = append(hits, mark(s.name, query.Row, n))
		}
		sim.Bend(ctx, hitsPoint, "", plannerName, &hits)
	}
	ctx.Record(&trace.PlanLookup{Row: trace.RowID(query.Row), Firing: query.Firing, Hits: digests(hits)})
	return answer(request, hits)
}

// mostHits is all that any source has on a row.
const mostHits = 32
