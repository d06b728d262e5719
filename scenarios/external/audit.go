package external

// A dialogue is messages to a program, each with the answer that it gave.
type dialogue struct{ messages, answers [][]byte }

// audit holds a program to its answers. The process that gave them must give them
// again, which exposes clocks, random numbers and memory of earlier runs. So must
// another, which exposes process IDs and the seeds of hash tables.
func (p *Program) audit(original *process, said dialogue) error {
	if err := said.repeat(original, "the same process"); err != nil {
		return err
	}
	witness, err := p.acquire()
	if err != nil {
		return err
	}
	defer p.release(witness)
	return said.repeat(witness, "another process")
}

func (d *dialogue) repeat(to *process, who string) error {
	return to.askAll(d.messages, func(i int, again []byte) error { return d.holds(i, again, to, who) })
}

// holds reports a second answer to a message that is not like the first.
func (d *dialogue) holds(i int, again []byte, from *process, who string) error {
	if sameJSON(d.answers[i], again) {
		return nil
	}
	differs := from.fail(Nondeterministic, "given the same messages again, "+who+" answered differently; "+
		"use no clock or random number, and keep nothing outside a machine", d.messages[i], d.answers[i])
	differs.Again = string(again)
	return differs
}
