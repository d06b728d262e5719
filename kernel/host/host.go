package host

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"github.com/morphsim/morphsim/kernel"
)

// DefaultCallLimit is the CallLimit of a Host that sets none.
const DefaultCallLimit = 30 * time.Second

// A Host drives machines in real time: the same machines that the simulator drives.
// It may run any number at once, and must not be changed while any is running.
type Host struct {
	Store  Store
	Owners map[kernel.Address]Owner
	// CallLimit ends the context of a call to the store or an owner. A machine's own
	// timeout does not, since a late answer is as good as a prompt one.
	CallLimit time.Duration
	// Logger is warned of each call that fails. Nil is slog.Default.
	Logger *slog.Logger
}

// Start runs a new machine until it ends, a permanent error stops it, or ctx ends.
// To a machine the end of ctx is a crash: it cleans nothing up, and a machine made
// the same way later carries on from the journal.
func (h *Host) Start(ctx context.Context, machine kernel.Machine) *Process {
	p := &Process{inputs: make(chan kernel.Input), done: make(chan struct{}), changed: make(chan struct{})}
	go func() {
		p.err = (&driver{host: h, process: p}).run(ctx, machine)
		close(p.done)
	}()
	return p
}

// call takes one request to its addressee. The reply is the host's own copy, and names the request.
func (h *Host) call(ctx context.Context, request *kernel.Request) (*kernel.Reply, error) {
	ctx, cancel := context.WithTimeout(ctx, cmp.Or(h.CallLimit, DefaultCallLimit))
	defer cancel()
	if request.To == kernel.Store && h.Store != nil {
		return Serve(ctx, h.Store, request)
	}
	owner := h.Owners[request.To]
	if owner == nil {
		return nil, Permanent(errors.New("the host has nobody at that address"))
	}
	given, err := ask(ctx, owner, request)
	if err != nil {
		return nil, err
	}
	if given == nil {
		return nil, Permanent(errors.New("the owner returned neither a reply nor an error"))
	}
	if given.Outcome == kernel.Applied && request.Operation != "" && request.Op != kernel.Reconcile &&
		request.Op != kernel.Seal && !given.Receipt.Answers(request) {
		return nil, fmt.Errorf("the owner's receipt is missing or is not for %s", request.Operation)
	}
	reply := *given
	reply.Request = request
	return &reply, nil
}
