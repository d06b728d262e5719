package crashtest

import (
	"context"
	"io"
	"log"
	"log/slog"
	"net/rpc"
	"net/rpc/jsonrpc"
	"os"
	"testing"

	"github.com/morphsim/morphsim/kernel"
	"github.com/morphsim/morphsim/kernel/host"
	"github.com/morphsim/morphsim/kernel/host/database"
	"github.com/morphsim/morphsim/kernel/transition"
	"github.com/morphsim/morphsim/scenarios/fixture"
)

// This file is the coordinator's process.

// ordersVariable holds the orders that make the test's binary a coordinator.
const ordersVariable = "MORPHSIM_TEST_COORDINATOR"

type orders struct {
	Location, Namespace string
	Grant               *kernel.Grant
	Timeout             kernel.Time
	// Careless acknowledges the records of its journal and keeps them only in memory.
	Careless bool
}

// A moment is a place at which a coordinator waits for the test's leave to go on.
type moment string

const (
	beforeWrite moment = "before"
	afterWrite  moment = "after"
	failedWrite moment = "failed"
	calling     moment = "calling"
	reporting   moment = "reporting"
)

// A Halt is a coordinator waiting: at a write, with a call to an owner, or with its status.
type Halt struct {
	Moment  moment
	Op      kernel.Op
	Request *kernel.Request
	Status  kernel.Status
}

type pipes struct {
	io.Reader
	io.WriteCloser
}

func TestMain(m *testing.M) {
	given := os.Getenv(ordersVariable)
	if given == "" {
		m.Run()
	} else if err := coordinate(context.Background(), kernel.Payload(given)); err != nil {
		log.Fatal(err)
	}
}

func coordinate(ctx context.Context, given kernel.Payload) error {
	o, err := kernel.Decode[orders](given)
	if err != nil {
		return err
	}
	db, err := database.Open(ctx, o.Location)
	if err != nil {
		return err
	}
	test := &link{Store: db.Namespace(o.Namespace), client: jsonrpc.NewClient(pipes{os.Stdin, os.Stdout})}
	if o.Careless {
		test.Store = &careless{Store: test.Store}
	}
	h := host.Host{
		Store: test, Owners: map[kernel.Address]host.Owner{fixture.Budget: test, fixture.Lifecycle: test},
		Logger: slog.New(slog.DiscardHandler),
	}
	trust := &kernel.Trust{Issuers: []kernel.Issuer{fixture.Board.Issuer()}}
	process := h.Start(ctx, transition.New(transition.Config{Grant: o.Grant, Trust: trust, Timeout: o.Timeout}))
	status, err := process.Await(ctx, kernel.Holding)
	if err == nil && status.Stage == kernel.Holding {
		test.halt(Halt{Moment: reporting, Status: status}) // the answer is the order to retire
		process.Signal(kernel.Signal{Type: kernel.RetireSignal})
	}
	if err := process.Wait(); err != nil {
		return err
	}
	test.halt(Halt{Moment: reporting, Status: process.Status()})
	return db.Close()
}

// A link is the store and every owner, with a halt on both sides of each write.
type link struct {
	host.Store
	client *rpc.Client
}

func (l *link) halt(at Halt) *kernel.Reply {
	var reply kernel.Reply
	if err := l.client.Call("Line.Halt", at, &reply); err != nil {
		log.Fatal(err)
	}
	return &reply
}

func (l *link) write(op kernel.Op, write func() (bool, error)) (bool, error) {
	l.halt(Halt{Moment: beforeWrite, Op: op})
	held, err := write()
	if err != nil {
		l.halt(Halt{Moment: failedWrite, Op: op})
		return false, err
	}
	l.halt(Halt{Moment: afterWrite, Op: op})
	return held, nil
}

func (l *link) Append(ctx context.Context, journal kernel.JournalID, revision int, record *kernel.Record) (bool, error) {
	return l.write(kernel.Append, func() (bool, error) { return l.Store.Append(ctx, journal, revision, record) })
}

func (l *link) Swap(ctx context.Context, head kernel.Head) (bool, error) {
	return l.write(kernel.Swap, func() (bool, error) { return l.Store.Swap(ctx, head) })
}

func (l *link) Apply(ctx context.Context, request *kernel.Request) (reply *kernel.Reply, err error) {
	l.halt(Halt{Moment: beforeWrite, Op: request.Op})
	reply, err = l.Reconcile(ctx, request)
	l.halt(Halt{Moment: afterWrite, Op: request.Op})
	return reply, err
}

func (l *link) Seal(ctx context.Context, request *kernel.Request) (*kernel.Reply, error) {
	return l.Apply(ctx, request)
}

func (l *link) Reconcile(_ context.Context, request *kernel.Request) (*kernel.Reply, error) {
	return l.halt(Halt{Moment: calling, Request: request}), nil
}

type careless struct {
	host.Store
	memory host.Memory
}

func (c *careless) Append(ctx context.Context, journal kernel.JournalID, revision int, record *kernel.Record) (bool, error) {
	return c.memory.Append(ctx, journal, revision, record)
}
