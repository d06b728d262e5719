package external

import (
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
	audited bool
	err     error

	machines []*machine
	// written holds each request as the program wrote it, to go back with its replies.
	written                   map[*kernel.Request]json.RawMessage
	messages, commands, bytes int
}

func (p *Program) opener(audited bool) func() (world.Session, error) {
	return func() (world.Session, error) {
		return &session{program: p, audited: audited, written: map[*kernel.Request]json.RawMessage{}}, p.ctx.Err()
	}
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
	if s.err != nil || !s.audited {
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
	// told counts the messages that the process has been sent.
	told    int
	history history
	ended   bool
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
	if !s.audited {
		id = len(m.said.messages) + 2 // so that what other machines do is no part of its history
	}
	message := encode(m.describe(id, in))
	given, err := m.answer(message)
	if err != nil {
		return err
	}
	if err = checkID(given.ID, id); err == nil {
		err = m.obey(given, out)
	}
	if err != nil {
		return s.process.fail(BrokeProtocol, err.Error(), message, given.text)
	}
	s.commands += len(given.Send) + len(given.Timers)
	s.bytes += len(message) + len(given.text)
	if limit := s.limitPassed(); limit != "" {
		return s.process.fail(Flooded, fmt.Sprintf("one run passed %s, at time %d", limit, in.Now), message, given.text)
	}
	return nil
}

// answer returns the program's answer to a message. Unless the run is audited, that may be the one
// that it gave another machine with the same history. The process is then behind, and at the first
// message that is new it is sent all that it missed, and must answer those as it did before.
func (m *machine) answer(message []byte) (given *answer, err error) {
	s, known := m.session, false
	if !s.audited {
		m.history = m.history.and(message)
		given, known = s.program.answers.recall(m.history)
	}
	if m.said.messages = append(m.said.messages, message); known {
		m.said.answers = append(m.said.answers, given.text)
		return given, nil
	}
	missed := dialogue{m.said.messages[m.told:], m.said.answers[m.told:]}
	err = s.process.askAll(missed.messages, func(i int, text []byte) (err error) {
		if i < len(missed.answers) {
			return missed.holds(i, text, s.process, "it")
		}
		if given, err = s.program.readAnswer(text); err != nil {
			return s.process.fail(BrokeProtocol, err.Error(), message, text)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	if m.said.answers, m.told = append(m.said.answers, given.text), len(m.said.messages); !s.audited {
		s.program.answers.keep(m.history, given, len(given.text))
	}
	return given, nil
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
