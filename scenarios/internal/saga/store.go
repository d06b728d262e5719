package saga

import (
	"context"
	"fmt"

	"github.com/morphsim/morphsim/kernel"
	"github.com/morphsim/morphsim/kernel/host"
	"github.com/morphsim/morphsim/scenarios/fixture"
	"github.com/morphsim/morphsim/scenarios/internal/saga/oracle/event"
	"github.com/morphsim/morphsim/sim"
	"github.com/morphsim/morphsim/sim/trace"
)

// A store is the process in front of the journals and heads of machines.
type store struct {
	site    *Site `sim:"-"`
	backend host.Store
}

// A storeRequest has the time on its sender's clock, which is only for the trace.
type storeRequest struct {
	fixture.Request
	sent sim.Time `sim:"-"`
}

func addStore(site *Site, backend host.Store) sim.ID {
	if backend == nil {
		backend = new(host.Memory)
	}
	return site.Sim.Add(sim.Spec{Name: trace.Actor(kernel.Store), Durable: &store{site: site, backend: backend}})
}

func (s *store) Step(ctx *sim.Context, in *sim.Input) {
	message, asked := in.Message.(storeRequest)
	if !asked {
		return
	}
	request := message.Request
	reply, err := host.Serve(context.Background(), s.backend, request.Request)
	if err != nil {
		ctx.Fail(fmt.Errorf("store: %w", err))
		return
	}
	saga := s.site.outages.sagaOf(ctx.Name(in.From))
	if record := request.Record; request.Op == kernel.Append && reply.Outcome == kernel.Applied {
		journalled := &event.Journalled{
			Saga: saga, Type: trace.RecordType(record.Type), Key: event.Key(record.Operation), Reason: string(record.Reason), By: ctx.Name(in.From), At: message.sent,
		}
		if record.Attempt != nil && record.Attempt.Deadline < kernel.Never {
			journalled.Deadline = sim.Time(record.Attempt.Deadline)
		}
		ctx.Record(journalled)
	}
	s.site.outages.relieve(ctx.Now(), saga, trace.Actor(kernel.Store))
	ctx.Send(in.From, fixture.Reply{Reply: reply})
}
