// Command trip is a Temporal worker with one saga, for "morphsim live". Its argument, if it has one, is a bug to plant.
package main

import (
	"log"
	"log/slog"
	"os"
	"slices"
	"time"

	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/worker"
)

func main() {
	trips := &Trips{}
	if len(os.Args) > 1 {
		bugs := []Bug{undoAfterStep, undoAtOnce, keysInMemory}
		if trips.bug = Bug(os.Args[1]); !slices.Contains(bugs, trips.bug) {
			log.Fatalf("the bugs are: %v", bugs)
		}
	}
	engine, err := client.Dial(client.Options{HostPort: os.Getenv("TEMPORAL_ADDRESS"), Logger: slog.New(slog.DiscardHandler)})
	if err != nil {
		log.Fatal(err)
	}
	// A queue of its own keeps it from the workflows of other searches.
	morphsim := os.Getenv("MORPHSIM_URL")
	queue := "trips of " + morphsim
	w := worker.New(engine, queue, worker.Options{StickyScheduleToStartTimeout: time.Second})
	w.RegisterWorkflow(trips.Book)
	w.RegisterActivity(trips.Make)
	w.RegisterActivity(trips.Undo)
	if err := w.Start(); err != nil {
		log.Fatal(err)
	}
	if err := serve(engine, morphsim, queue, "Book"); err != nil {
		log.Fatal(err)
	}
}
