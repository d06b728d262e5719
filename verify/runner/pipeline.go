package runner

import (
	"context"
	"errors"
	"iter"

	"golang.org/x/sync/errgroup"
)

// A stage does one goroutine's share of a pipeline.
type stage[In, Out any] interface {
	process(context.Context, In) (Out, error)
	close() error
}

type outcome[Out any] struct {
	value Out
	err   error
}

type task[In, Out any] struct {
	input In
	done  chan outcome[Out]
}

var errGoexit = errors.New("the scenario's code called runtime.Goexit outside a run, as t.Fatal and t.Skip do")

// inOrder spreads inputs over up to jobs goroutines, and hands the outputs to
// consume in the order of the inputs, so that neither a result nor the error
// that is reported depends on scheduling. Only a few outputs wait at a time.
func inOrder[In, Out any](ctx context.Context, jobs int, inputs iter.Seq[In], newStage func() stage[In, Out], consume func(Out) error) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	tasks := make(chan task[In, Out])
	pending := make(chan chan outcome[Out], 4*jobs)
	var group errgroup.Group
	work := func() error {
		s := newStage()
		var t task[In, Out]
		defer func() { // a goroutine that is being ended still answers, or the others would wait for ever
			if cause := recover(); cause != nil {
				panic(cause)
			}
			for more := t.done != nil; more; t, more = <-tasks {
				t.done <- outcome[Out]{err: errGoexit}
			}
		}()
		for t = range tasks {
			value, err := s.process(ctx, t.input)
			t.done <- outcome[Out]{value, err}
			t.done = nil
		}
		return s.close()
	}
	group.Go(func() error {
		defer close(pending)
		defer close(tasks)
		started := 0
		for input := range inputs {
			if started < jobs {
				started++
				group.Go(work)
			}
			t := task[In, Out]{input, make(chan outcome[Out], 1)}
			tasks <- t
			select {
			case pending <- t.done:
			case <-ctx.Done():
			}
			if ctx.Err() != nil {
				break
			}
		}
		return nil
	})
	err := drain(ctx, pending, consume)
	cancel()
	return errors.Join(err, group.Wait())
}

func drain[Out any](ctx context.Context, pending <-chan chan outcome[Out], consume func(Out) error) error {
	for done := range pending {
		result := <-done
		// After an interruption a block may have been skipped, so nothing more is taken.
		if err := ctx.Err(); err != nil {
			return err
		}
		if result.err != nil {
			return result.err
		}
		if err := consume(result.value); err != nil {
			return err
		}
	}
	return ctx.Err()
}
