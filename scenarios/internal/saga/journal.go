package saga

import (
	"github.com/morphsim/morphsim/kernel"
	"github.com/morphsim/morphsim/scenarios/internal/saga/oracle/event"
	"github.com/morphsim/morphsim/sim"
	"github.com/morphsim/morphsim/sim/trace"
)

// A journal is the store of outside code: durable values, by saga and name.
type journal struct {
	site   *Site
	values map[journalName][]byte
	// writers holds the call that last wrote each value, so that one which was delayed overwrites no later one.
	writers map[journalName]int
}

type journalName struct {
	saga event.Saga
	name string
}

type journalRequest struct {
	*Exchange
	number int
}

// Label implements sim.Message.
func (r journalRequest) Label() trace.Label {
	label := trace.Label{What: trace.Request, Op: trace.OpLoad, Operation: trace.OperationID(r.Journal)}
	if r.Writes {
		label.Op = trace.OpAppend
	}
	return label
}

type journalReply struct {
	*Exchange
	outcome Outcome
}

// Label implements sim.Message.
func (r journalReply) Label() trace.Label {
	label := journalRequest{Exchange: r.Exchange}.Label()
	label.What, label.Outcome = trace.Reply, trace.Outcome(r.outcome.Status)
	return label
}

func (j *journal) Step(ctx *sim.Context, in *sim.Input) {
	request, asked := in.Message.(journalRequest)
	if !asked {
		return
	}
	name, outcome := journalName{request.By.Saga, request.Journal}, Outcome{Answer: status(event.OK)}
	switch value, known := j.values[name]; {
	case request.Writes && request.number > j.writers[name]:
		j.values[name], j.writers[name] = request.Value, request.number
		ctx.Record(&event.Journalled{Saga: name.saga, Type: trace.RecordType(name.name)})
	case !known:
		outcome.Status = event.NotFound
	case !request.Writes:
		outcome.Value = value
	}
	j.site.outages.relieve(ctx.Now(), name.saga, trace.Actor(kernel.Store))
	ctx.Send(in.From, journalReply{request.Exchange, outcome})
}
