package storetest

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/anishathalye/porcupine"

	"github.com/morphsim/morphsim/kernel/host"
)

const rounds = 40

// errNotLinearizable says that no order of a history's calls explains their results.
var errNotLinearizable = errors.New("the history is not linearizable")

// linearizable has Clients goroutines race for one journal and one head of an
// empty store, and has porcupine check the history of each against a plain list.
// Each reads, tries to extend what it read, and does so again.
func linearizable(ctx context.Context, clients []host.Store) error {
	for _, object := range []struct {
		name string
		read reader
	}{{"journal", readJournal}, {"head", readHead}} {
		history, err := race(ctx, clients, object.read)
		if err != nil {
			return fmt.Errorf("%s: %w", object.name, err)
		}
		switch porcupine.CheckOperationsTimeout(listModel, history, time.Minute) {
		case porcupine.Illegal:
			return fmt.Errorf("%s: %w", object.name, errNotLinearizable)
		case porcupine.Unknown:
			return fmt.Errorf("%s: the check ran out of time, with no verdict", object.name)
		case porcupine.Ok:
		}
	}
	return nil
}

// An entry stands for a record or a head. No two attempts write the same one.
type entry string

// A reader reads a list, and returns the conditional write that would extend it.
type reader func(ctx context.Context, store host.Store, attempt int) ([]entry, write, error)

type write struct {
	after int
	entry entry
	try   func() (bool, error)
}

func readJournal(ctx context.Context, store host.Store, attempt int) (list []entry, next write, err error) {
	journal, err := store.Load(ctx, "contended")
	for _, record := range journal {
		list = append(list, entry(record.Data))
	}
	record := numbered(attempt)
	try := func() (bool, error) { return store.Append(ctx, "contended", len(journal), record) }
	return list, write{len(list), entry(record.Data), try}, err
}

func readHead(ctx context.Context, store host.Store, attempt int) (list []entry, next write, err error) {
	lineage, err := store.Lineage(ctx, scope, 0)
	for _, head := range lineage {
		list = append(list, entry(head.Digest().String()))
	}
	head := successor(lineage.Latest(scope), attempt)
	try := func() (bool, error) { return store.Swap(ctx, head) }
	return list, write{len(list), entry(head.Digest().String()), try}, err
}

// listModel takes a write, whose output is whether it held, or nil for a read, whose output is the list.
var listModel = porcupine.Model{
	Init:  func() any { return []entry(nil) },
	Equal: func(a, b any) bool { return slices.Equal(a.([]entry), b.([]entry)) },
	Step: func(state, input, output any) (bool, any) {
		list := state.([]entry)
		w, writing := input.(write)
		switch {
		case !writing:
			return slices.Equal(list, output.([]entry)), list
		case w.after != len(list):
			return !output.(bool), list
		}
		return output.(bool), append(slices.Clip(list), w.entry)
	},
}

func race(ctx context.Context, clients []host.Store, read reader) ([]porcupine.Operation, error) {
	var clock atomic.Int64
	histories, failures := make([][]porcupine.Operation, Clients), make([]error, Clients)
	var running sync.WaitGroup
	for client := range Clients {
		running.Go(func() {
			note := func(called int64, input, output any) {
				operation := porcupine.Operation{ClientId: client, Input: input, Call: called, Output: output, Return: clock.Add(1)}
				histories[client] = append(histories[client], operation)
			}
			for round := range rounds {
				called := clock.Add(1)
				list, next, err := read(ctx, clients[client%len(clients)], round*Clients+client)
				note(called, nil, list)
				runtime.Gosched() // so that others read the same list, even on one core
				var held bool
				if called = clock.Add(1); err == nil {
					held, err = next.try()
				}
				note(called, next, held)
				if failures[client] = err; err != nil {
					return
				}
			}
		})
	}
	running.Wait()
	return slices.Concat(histories...), errors.Join(failures...)
}
