---- MODULE Queue ----
\* Sequences of records, a state constraint and a deadlock.
EXTENDS Naturals, Sequences, FiniteSets
CONSTANT Senders
VARIABLES queue, sent, seen
Message == [from : Senders, number : Nat]
Init == queue = <<>> /\ sent = [s \in Senders |-> 0] /\ seen \in SUBSET {}
Send(s) == /\ queue' = Append(queue, [from |-> s, number |-> sent[s]])
           /\ sent' = [sent EXCEPT ![s] = @ + 1]
           /\ UNCHANGED seen
Receive == /\ queue # <<>>
           /\ seen' = seen \cup {Head(queue)}
           /\ queue' = Tail(queue)
           /\ UNCHANGED sent
Next == Receive \/ \E s \in Senders : Send(s)
Finite == Receive \/ \E s \in Senders : sent[s] < 2 /\ Send(s)
Short == Len(queue) <= 3
Few == \A s \in Senders : sent[s] <= 3
TypeOK == queue \in Seq(Message) /\ sent \in [Senders -> Nat] /\ seen \subseteq Message
====
