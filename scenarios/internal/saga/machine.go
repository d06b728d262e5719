package saga

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/morphsim/morphsim/kernel"
	"github.com/morphsim/morphsim/kernel/transition"
	"github.com/morphsim/morphsim/scenarios/fixture"
	"github.com/morphsim/morphsim/scenarios/internal/saga/oracle/event"
	"github.com/morphsim/morphsim/scenarios/world"
	"github.com/morphsim/morphsim/sim"
)

// Machines is the Cast in which the setup's controller plays each saga, with a store for its journals and heads.
func Machines(site *Site, setup *world.Setup) Player {
	store, boot := addStore(site, setup.Store), setup.Controller.New
	return func(saga *Saga, incarnation int) sim.Process {
		return &driver{site: site, saga: saga, store: store, machine: boot(site.assignment(saga, incarnation))}
	}
}

// A driver runs one machine. It turns the machine's requests into calls, and answers into its replies.
type driver struct {
	site    *Site `sim:"-"`
	saga    *Saga `sim:"-"`
	store   sim.ID
	machine kernel.Machine
	out     kernel.Commands `sim:"-"`
	// awaited holds the calls that have had neither an answer nor a timeout.
	awaited []*Request
}

func (d *driver) Step(ctx *sim.Context, in *sim.Input) {
	input := kernel.Input{Now: kernel.Time(ctx.Clock())}
	switch in.Kind {
	case sim.Started:
		input.Kind = kernel.Start
	case sim.TimedOut:
		input.Kind, input.Timer = kernel.TimedOut, kernel.TimerID(in.Timer)
		for _, request := range d.awaited {
			d.site.GiveUp(ctx, request)
		}
		d.awaited = d.awaited[:0]
	default:
		input.Kind = kernel.Replied
		switch message := in.Message.(type) {
		case fixture.Reply:
			input.Reply = message.Reply
		case *Reply:
			d.site.Hear(ctx, message)
			d.awaited = slices.DeleteFunc(d.awaited, func(request *Request) bool { return request == message.Request })
			input.Reply = replyOf(message)
		case Cancelled:
			input.Kind, input.Signal = kernel.Signalled, kernel.Signal{Type: kernel.RetireSignal}
		}
	}
	d.out.Reset()
	d.machine.Step(input, &d.out)
	if err := d.carryOut(ctx); err != nil {
		ctx.Fail(fmt.Errorf("%s: %w", ctx.Name(ctx.Self()), err))
	}
}

func (d *driver) carryOut(ctx *sim.Context) error {
	if d.out.Err != nil {
		return d.out.Err
	}
	for _, request := range d.out.Requests {
		if err := d.send(ctx, request); err != nil {
			return err
		}
	}
	for _, timer := range d.out.Timers {
		if timer.Stop {
			ctx.CancelTimer(sim.TimerID(timer.ID))
		} else {
			ctx.SetTimer(sim.TimerID(timer.ID), sim.Time(timer.After))
		}
	}
	switch status := d.out.Status; status.Stage {
	case kernel.Holding:
		d.site.End(ctx, d.saga, event.Done, nil)
	case kernel.Ended:
		ending, keys := endingOf(status.Output)
		d.site.End(ctx, d.saga, ending, keys)
	default:
		return nil
	}
	ctx.Exit()
	return nil
}

// endingOf reads an output that lists keys in doubt. Any other is that of a saga which is undone.
func endingOf(output kernel.Payload) (ending event.Ending, keys []event.Key) {
	if output == "" {
		return event.Undone, nil
	}
	result, err := kernel.Decode[transition.Result](output)
	if err != nil || len(result.InDoubt) == 0 {
		return event.Undone, nil
	}
	for _, operation := range result.InDoubt {
		keys = append(keys, event.Key(operation))
	}
	return event.InDoubt, keys
}

func (d *driver) send(ctx *sim.Context, request *kernel.Request) error {
	if request.To == kernel.Store {
		ctx.Send(d.store, storeRequest{fixture.Request{Request: request}, ctx.Clock()})
		return nil
	}
	steps := d.site.Real.Plans[d.saga.Plan].Steps
	if request.Step < 0 || request.Step >= len(steps) {
		return fmt.Errorf("it sent a request about step %d, and its plan has steps 0 to %d", request.Step, len(steps)-1)
	}
	named := d.site.Real.Step(steps[request.Step])
	ask, key, target := event.Make, request.Operation, event.EffectID(0)
	switch op := string(request.Op); {
	case string(request.To) != named.Owner:
		return fmt.Errorf("it sent a request about step %d to %q, and that step is %s", request.Step, request.To, named)
	case op == named.Effect:
	case op == named.Undo && op != "":
		ask, key, target = event.Undo, request.Resource, idOf(request.Input)
	case request.Op == kernel.Seal:
		ask = event.Seal
	case request.Op == kernel.Reconcile && named.Undo != "" && strings.HasSuffix(string(key), "/"+named.Undo):
		ctx.Tell(ctx.Self(), fixture.Reply{Reply: request.Answer(kernel.Absent)}) // an undo has no key, and is safe to repeat
		return nil
	case request.Op == kernel.Reconcile:
		ask = event.Lookup
	case request.Op == kernel.Checkpoint || request.Op == kernel.Fence: // no job runs on anything here
		ctx.Tell(ctx.Self(), fixture.Reply{Reply: applied(request, request.Op, "")})
		return nil
	default:
		return fmt.Errorf("it asked %s for %q, which is no call about %s", request.To, request.Op, named)
	}
	d.awaited = append(d.awaited, d.site.Call(ctx, d.saga, ask, steps[request.Step], event.Key(key), target, fixture.Request{Request: request}))
	return nil
}

// A receipt's Result is the effect's id, which an undo gives back as its Input. Anything else names no effect.
func idOf(input kernel.Payload) event.EffectID {
	id, err := strconv.ParseInt(string(input), 10, 32)
	if err != nil {
		return 0
	}
	return event.EffectID(id)
}

func applied(request *kernel.Request, verb kernel.Op, result kernel.Payload) *kernel.Reply {
	reply := request.Answer(kernel.Applied)
	reply.Receipt = &kernel.Receipt{Owner: request.To, Operation: request.Operation, Verb: verb, Result: result}
	if request.Grant != nil {
		reply.Receipt.Proposal = request.Grant.Decision.Proposal
	}
	return reply
}

func replyOf(answer *Reply) *kernel.Reply {
	call := answer.Request
	request := call.Cause.(fixture.Request).Request
	switch answer.Status {
	case event.OK:
		if call.Ask == event.Undo {
			return applied(request, request.Op, "")
		}
		return applied(request, kernel.Op(call.Effect), kernel.Payload(strconv.Itoa(int(answer.Effect))))
	case event.Refused:
		return request.Refuse(kernel.Reason(answer.Reason))
	case event.NotFound:
		return request.Answer(kernel.Absent)
	case event.Unsupported:
		return &kernel.Reply{Request: request, Outcome: kernel.Unknown, Reason: kernel.Unsupported}
	case event.Busy:
		return request.Answer(kernel.NotYet)
	case event.Throttled:
		return &kernel.Reply{Request: request, Outcome: kernel.Throttled, RetryAfter: kernel.Time(answer.RetryAfter)}
	default:
		return request.Answer(kernel.Failed)
	}
}
