// Package externaltest holds the program with which tests exercise the protocol
// of package external. It shares no type with that package, as a user's would not.
package externaltest

import (
	"bufio"
	"crypto/ed25519"
	"crypto/rand"
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"os"
	"strings"
	"time"

	"github.com/morphsim/morphsim/kernel"
	"github.com/morphsim/morphsim/kernel/transition"
	"github.com/morphsim/morphsim/scenarios/world"
)

type object = map[string]any

// A message has the fields of every type of message.
type message struct {
	ID      int
	Type    string
	Machine int
	Now     kernel.Time

	Incarnation int
	Timeout     kernel.Time
	SkewBound   kernel.Time `json:"skew_bound"`
	Grant       *kernel.Grant

	Request *kernel.Request
	kernel.Reply
	Timer  kernel.TimerID
	Signal kernel.SignalType
	Epoch  kernel.Epoch

	world.Situation
}

type puppet struct {
	version, keeps, roles, trick, say string
	after                             int

	machines map[int]*kernel.Coordinator
	grants   map[int]*kernel.Grant
	answered int
	// boots counts the machines started since the last one of incarnation 0.
	boots int
}

// Main is a program that serves the kernel's own transition protocol as a
// controller, and the paper's policy, unless its flags make it misbehave.
func Main() {
	p := puppet{machines: map[int]*kernel.Coordinator{}, grants: map[int]*kernel.Grant{}}
	flags := flag.NewFlagSet("puppet", flag.ExitOnError)
	flags.StringVar(&p.version, "version", "1", "the version to declare")
	flags.StringVar(&p.roles, "roles", "controller,policy", "the roles to declare")
	flags.StringVar(&p.keeps, "keeps", "intents,endings", "the records to declare")
	flags.StringVar(&p.trick, "trick", "", "how to misbehave")
	flags.StringVar(&p.say, "say", "", "the fields of an answer to give in place of the right one")
	flags.IntVar(&p.after, "after", 0, "how many answers to give before misbehaving")
	_ = flags.Parse(os.Args[1:]) // it exits on an error

	for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
		var m message
		if err := json.Unmarshal(lines.Bytes(), &m); err != nil {
			panic(err)
		}
		answer := p.answer(&m)
		answer["id"] = m.ID
		if m.Type != "hello" {
			if p.answered++; p.answered > p.after {
				p.misbehave(&m, answer)
			}
		}
		fmt.Println(kernel.Encode(answer))
	}
}

func (p *puppet) answer(m *message) object {
	list := func(text string) []string { return strings.Fields(strings.ReplaceAll(text, ",", " ")) }
	in := kernel.Input{Now: m.Now, Timer: m.Timer, Signal: kernel.Signal{Type: m.Signal, Epoch: m.Epoch}}
	switch m.Type {
	case "hello":
		return object{"protocol": 1, "version": p.version, "roles": list(p.roles), "keeps": list(p.keeps)}
	case "decide":
		return object{"wish": decide(&m.Situation)}
	case "start":
		trust := &kernel.Trust{
			Issuers: []kernel.Issuer{{Name: m.Grant.Decision.Issuer}, {Name: m.Grant.Mandate.Issuer}}, SkewBound: m.SkewBound,
			Verify: func(ed25519.PublicKey, kernel.Digest, kernel.Signature) bool { return true },
		}
		p.grants[m.Machine], p.machines[m.Machine] = m.Grant, transition.New(transition.Config{Grant: m.Grant, Trust: trust, Timeout: m.Timeout})
	case "reply":
		in.Kind, in.Reply, m.Reply.Request = kernel.Replied, &m.Reply, m.Request
		m.Request.Grant = p.grants[m.Machine]
		if m.Request.Op == kernel.ReadLineage {
			m.Request.Scope = m.Request.Grant.Proposal.Scope
		}
	case "timeout":
		in.Kind = kernel.TimedOut
	case "signal":
		in.Kind = kernel.Signalled
	}
	var out kernel.Commands
	p.machines[m.Machine].Step(in, &out)
	return commands(&out)
}

func commands(out *kernel.Commands) object {
	var send, timers []object
	for _, r := range out.Requests {
		send = append(send, object{
			"to": r.To, "op": r.Op, "operation": r.Operation, "step": r.Step, "resource": r.Resource,
			"revision": r.Revision, "record": r.Record, "head": r.Head, "from": r.From,
		})
	}
	for _, t := range out.Timers {
		if t.Stop {
			timers = append(timers, object{"timer": t.ID, "stop": true})
		} else {
			timers = append(timers, object{"timer": t.ID, "after": t.After})
		}
	}
	return object{"send": send, "timers": timers, "stage": out.Status.Stage, "resource": out.Status.Resource}
}

func decide(s *world.Situation) world.Wish {
	switch {
	case s.Post == world.Vacant && s.Forecast[s.Phase]:
		return world.Recruit
	case s.Post == world.Held && !s.Forecast[s.Phase] && s.Waiting == 0:
		return world.Dismiss
	}
	return world.Keep
}

func (p *puppet) misbehave(m *message, answer object) {
	leak := func(value any) {
		answer["send"] = []object{{"to": "store", "op": "load", "tag": value}}
		answer["stage"] = "ended"
	}
	switch p.trick {
	case "hang":
		time.Sleep(time.Hour)
	case "exit":
		fmt.Fprintln(os.Stderr, "out of cheese")
		os.Exit(7)
	case "exit-on-restart":
		if m.Incarnation > 0 {
			fmt.Fprintln(os.Stderr, "out of memory of things past")
			os.Exit(7)
		}
	case "close":
		_ = os.Stdout.Close() // the test sees it if this fails
		time.Sleep(time.Hour)
	case "log":
		fmt.Println("\x1b[2Jretrying...")
	case "twice":
		fmt.Println(kernel.Encode(answer))
	case "endless-line":
		forever(os.Stdout, "x")
	case "endless-blanks":
		forever(os.Stdout, "\n")
	case "endless-stderr":
		forever(os.Stderr, "noise\n")
	case "random":
		leak(rand.Text())
	case "pid":
		leak(os.Getpid())
	case "count":
		leak(p.answered)
	case "slower":
		answer["timers"] = []object{{"timer": 0, "after": 20 + p.answered}}
	case "alternate":
		answer["wish"] = []world.Wish{world.Keep, world.Recruit}[p.answered%2]
	case "remember":
		if m.Type != "start" {
			break
		}
		if p.boots++; m.Incarnation == 0 {
			p.boots = 0
		} else {
			leak(p.boots)
		}
	}
	if p.say != "" {
		clear(answer)
		answer["id"] = m.ID
		said, err := kernel.Decode[object](kernel.Payload(p.say))
		if err != nil {
			panic(err)
		}
		maps.Copy(answer, said)
	}
}

func forever(to *os.File, text string) {
	for block := strings.Repeat(text, 4096); ; {
		fmt.Fprint(to, block)
	}
}
