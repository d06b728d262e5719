// Command recruit runs the kernel for real, on SQLite: it recruits a worker, gives
// it three jobs, and retires it. Kill it at any moment, and the next run carries on.
//
//	go run ./examples/recruit -store sqlite:recruit.db
package main

import (
	"context"
	"flag"
	"fmt"
	"io"
	"log"
	"os"
	"os/signal"
	"time"

	"github.com/morphsim/morphsim/kernel"
	"github.com/morphsim/morphsim/kernel/host"
	"github.com/morphsim/morphsim/kernel/host/database"
	"github.com/morphsim/morphsim/kernel/transition"
)

func main() {
	location := flag.String("store", "sqlite:recruit.db", "sqlite:FILE, or postgres://USER@HOST/DATABASE")
	job := flag.Duration("job", time.Second, "how long each job takes")
	flag.Parse()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := run(ctx, os.Stdout, *location, *job)
	stop()
	if err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, out io.Writer, location string, job time.Duration) error {
	db, err := database.Open(ctx, location)
	if err != nil {
		return err
	}
	defer db.Close() //nolint:errcheck // Every write is already durable.
	store := db.Namespace("coordinators")
	grant, err := currentGrant(ctx, store)
	if err != nil {
		return err
	}
	fmt.Fprintln(out, "carrying out:", grant.Proposal.Name)

	workers := &pool{answers: db.Namespace("pool"), out: out}
	h := host.Host{Store: store, Owners: map[kernel.Address]host.Owner{poolAddress: workers}}
	ctx, stop := context.WithCancel(ctx)
	coordinator := h.Start(ctx, transition.New(transition.Config{Grant: grant, Trust: trust, Timeout: host.Ticks(2 * time.Second)}))
	defer coordinator.Wait() //nolint:errcheck // After an early return, this only lets its calls finish.
	defer stop()
	status, err := coordinator.Await(ctx, kernel.Holding)
	if err == nil && status.Stage == kernel.Holding {
		for number := 1; number <= 3 && err == nil; number++ {
			err = workers.work(ctx, grant, number, job)
		}
	}
	if err != nil {
		return err
	}
	coordinator.Signal(kernel.Signal{Type: kernel.RetireSignal})
	if err := coordinator.Wait(); err != nil {
		return err
	}

	journal, err := store.Load(ctx, transition.JournalOf(grant))
	if err != nil {
		return err
	}
	fmt.Fprintf(out, "%s, in %d journal records\n", journal.First(kernel.EndingRecord).Receipt.Ending, len(journal))
	return nil
}
