package external

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/morphsim/morphsim/kernel"
	"github.com/morphsim/morphsim/scenarios/world"
)

// The limits of one run, which stop a program that never lets it end.
const (
	maxMessages      = 100_000
	maxCommands      = 100_000
	maxDialogueBytes = 128 << 20
)

// A session is one run's use of a program. All its machines live in one process.
type session struct {
	program *Program
	process *process // nil until a machine takes a step
	err     error

	machines []*machine
	// written holds each request as the program wrote it, to go back with its replies.
	written                   map[*kernel.Request]json.RawMessage
	messages, commands, bytes int
}

func (p *Program) open() (world.Session, error) {
	return &session{program: p, written: map[*kernel.Request]json.RawMessage{}}, p.ctx.Err()
}

// New implements world.Session.
func (s *session) New(assigned world.Assignment) kernel.Machine {
	m := &machine{session: s, number: len(s.machines), assigned: assigned}
	s.machines = append(s.machines, m)
	return m
}

// Close implements world.Session. The audit takes one machine at a time, the
// youngest first, so a machine that remembers what another knew before a crash
// cannot answer as it did.
func (s *session) Close() error {
	if s.process == nil {
		return s.err
	}
	defer s.program.release(s.process)
	if s.err != nil {
		return s.err
	}
	var all dialogue
	for _, m := range slices.Backward(s.machines) {
		all.messages, all.answers = append(all.messages, m.said.messages...), append(all.answers, m.said.answers...)
	}
	return s.program.audit(s.process, all)
}

// A machine stands in for one of the program's.
type machine struct {
	session  *session
	number   int
	assigned world.Assignment
	said     dialogue
	ended    bool
}

// Step implements kernel.Machine.
func (m *machine) Step(in kernel.Input, out *kernel.Commands) {
	if m.session.err == nil && !m.ended {
		m.session.err = m.step(in, out)
	}
	if m.session.err != nil {
		out.Reset()
		out.Err = m.session.err
	}
}

func (m *machine) step(in kernel.Input, out *kernel.Commands) (err error) {
	s := m.session
	if s.process == nil {
		if s.process, err = s.program.acquire(); err != nil {
			return err
		}
	}
	s.messages++
	id := s.messages + 1 // the handshake's is 1
	message := encode(m.describe(id, in))
	answer, err := s.process.ask(message)
	if err != nil {
		return err
	}
	m.said.add(message, answer)
	given, err := decode[commands](answer)
	if err = cmp.Or(err, checkID(given.ID, id)); err == nil {
		err = m.obey(&given, out)
	}
	if err != nil {
		return s.process.fail(BrokeProtocol, err.Error(), message, answer)
	}
	s.commands += len(given.Send) + len(given.Timers)
	s.bytes += len(message) + len(answer)
	if limit := s.limitPassed(); limit != "" {
		return s.process.fail(Flooded, fmt.Sprintf("one run passed %s, at time %d", limit, in.Now), message, answer)
	}
	return nil
}

func (s *session) limitPassed() string {
	switch {
	case s.messages > maxMessages:
		return fmt.Sprintf("%d messages", maxMessages)
	case s.commands > maxCommands:
		return fmt.Sprintf("%d requests and timers", maxCommands)
	case s.bytes > maxDialogueBytes:
		return fmt.Sprintf("%d MiB of messages and answers", maxDialogueBytes>>20)
	}
	return ""
}
