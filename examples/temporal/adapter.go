package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"net/http"
	"strings"
	"time"

	"go.temporal.io/api/enums/v1"
	"go.temporal.io/api/serviceerror"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/temporal"
)

// An offer is morphsim's answer to GET /next.
type offer struct {
	URL    string `json:"url"`
	Cancel bool   `json:"cancel"`
}

// serve runs a workflow for each saga that morphsim offers, until it is over. The workflow takes the saga's URL.
func serve(engine client.Client, morphsim, queue, workflow string) error {
	for {
		reply, err := http.Get(morphsim + "/next")
		if err != nil {
			return err
		}
		var saga offer
		if reply.StatusCode == http.StatusOK {
			err = json.NewDecoder(reply.Body).Decode(&saga)
		}
		if err := errors.Join(err, reply.Body.Close()); err != nil || reply.StatusCode == http.StatusGone {
			return err
		}
		if saga.URL != "" {
			go func() {
				if err := play(context.Background(), engine, queue, workflow, saga); err != nil {
					log.Fatal(err)
				}
			}()
		}
	}
}

// play starts a saga's workflow, or finds the one that an earlier offer started, and reports its ending.
func play(ctx context.Context, engine client.Client, queue, workflow string, saga offer) error {
	run, err := engine.ExecuteWorkflow(ctx, client.StartWorkflowOptions{
		ID: saga.URL, TaskQueue: queue, WorkflowIDReusePolicy: enums.WORKFLOW_ID_REUSE_POLICY_REJECT_DUPLICATE,
		WorkflowTaskTimeout: 2 * time.Second, // the wait for a task that a killed worker had taken
	}, workflow, saga.URL)
	if err != nil {
		return err
	}
	if saga.Cancel {
		err := engine.CancelWorkflow(ctx, saga.URL, "")
		if _, finished := errors.AsType[*serviceerror.NotFound](err); err != nil && !finished {
			return err
		}
	}
	ending := "done"
	if err := run.Get(ctx, nil); err != nil {
		if _, failed := errors.AsType[*temporal.WorkflowExecutionError](err); !failed {
			return err
		}
		ending = "undone"
	}
	reply, err := http.Post(saga.URL+"/ending", "application/json", strings.NewReader(fmt.Sprintf(`{"ending": %q}`, ending)))
	if err != nil {
		return err
	}
	return reply.Body.Close()
}
