---------------------------- MODULE Supersession ----------------------------
(***************************************************************************)
(* Approved proposals compete for one head. Each has its effect before it  *)
(* knows whether it has won, so the losers must be cleaned up as carefully *)
(* as the winner. This is the scope of the model in Douglas Rodriguez,     *)
(* "Governed Agent Morphogenesis" (2026); Transition.tla goes further.     *)
(***************************************************************************)
EXTENDS Naturals, FiniteSets

CONSTANTS
    Proposals,  \* the rivals
    None,       \* what the head names before any has won
    Weakening   \* "none", or the one safeguard that a configuration takes away

ASSUME None \notin Proposals
ASSUME Weakening \in {"none", "no deduplication", "no waiting", "no losing"}

VARIABLES
    stage,      \* how far each proposal has come
    effects,    \* how many times its effect has happened
    running,    \* whether the job that the effect starts is running
    fenced,     \* whether its resource is closed to new jobs
    head        \* the accepted proposal

vars == <<stage, effects, running, fenced, head>>

Stages == {"approved", "prepared", "active", "accepted", "lost",
           "checkpointed", "fenced", "detached", "closed"}

TypeOK ==
    /\ stage \in [Proposals -> Stages]
    /\ effects \in [Proposals -> 0..2]
    /\ running \in [Proposals -> BOOLEAN]
    /\ fenced \in [Proposals -> BOOLEAN]
    /\ head \in Proposals \cup {None}

Init ==
    /\ stage = [p \in Proposals |-> "approved"]
    /\ effects = [p \in Proposals |-> 0]
    /\ running = [p \in Proposals |-> FALSE]
    /\ fenced = [p \in Proposals |-> FALSE]
    /\ head = None

Move(p, from, to) == stage[p] = from /\ stage' = [stage EXCEPT ![p] = to]

-----------------------------------------------------------------------------
\* The intent is journalled before the owner hears of it.
Prepare(p) ==
    /\ Move(p, "approved", "prepared")
    /\ UNCHANGED <<effects, running, fenced, head>>

\* The owner acts. If its reply is lost the proposal stays prepared and may ask
\* again, but one identity has only one effect.
Apply(p) ==
    /\ stage[p] = "prepared"
    /\ effects[p] < 2
    /\ effects' = [effects EXCEPT ![p] = IF Weakening = "no deduplication" THEN @ + 1 ELSE 1]
    /\ running' = [running EXCEPT ![p] = TRUE]
    /\ \E next \in {"active", "prepared"} : Move(p, "prepared", next)
    /\ UNCHANGED <<fenced, head>>

\* The coordinator learns that the effect has happened.
Reconcile(p) ==
    /\ effects[p] > 0
    /\ Move(p, "prepared", "active")
    /\ UNCHANGED <<effects, running, fenced, head>>

\* The conditional swap succeeds for the first to try it.
Commit(p) ==
    /\ head = None
    /\ Move(p, "active", "accepted")
    /\ head' = p
    /\ UNCHANGED <<effects, running, fenced>>

\* A proposal finds that another has won.
Lose(p) ==
    /\ Weakening # "no losing"
    /\ head \notin {None, p}
    /\ Move(p, "active", "lost")
    /\ UNCHANGED <<effects, running, fenced, head>>

\* Useful work is saved: by a loser at once, and by the winner when it retires.
Checkpoint(p) ==
    /\ \E from \in {"accepted", "lost"} : Move(p, from, "checkpointed")
    /\ UNCHANGED <<effects, running, fenced, head>>

\* The owner stops admitting jobs.
Fence(p) ==
    /\ Move(p, "checkpointed", "fenced")
    /\ fenced' = [fenced EXCEPT ![p] = TRUE]
    /\ UNCHANGED <<effects, running, head>>

\* A job ends in its own time, whatever the stage.
FinishJob(p) ==
    /\ running[p]
    /\ running' = [running EXCEPT ![p] = FALSE]
    /\ UNCHANGED <<stage, effects, fenced, head>>

\* The resource is removed once it is idle.
Detach(p) ==
    /\ running[p] => Weakening = "no waiting"
    /\ Move(p, "fenced", "detached")
    /\ UNCHANGED <<effects, running, fenced, head>>

\* The budget goes back last.
Release(p) ==
    /\ Move(p, "detached", "closed")
    /\ UNCHANGED <<effects, running, fenced, head>>

Step(p) ==
    \/ Prepare(p)
    \/ Apply(p)
    \/ Reconcile(p)
    \/ Commit(p)
    \/ Lose(p)
    \/ Checkpoint(p)
    \/ Fence(p)
    \/ FinishJob(p)
    \/ Detach(p)
    \/ Release(p)

Next == \E p \in Proposals : Step(p)

\* Step alone could ask again for ever, so Reconcile and FinishJob are fair too.
Fair(p) == WF_vars(Step(p)) /\ WF_vars(Reconcile(p)) /\ WF_vars(FinishJob(p))

Spec == Init /\ [][Next]_vars /\ \A p \in Proposals : Fair(p)

-----------------------------------------------------------------------------
AtMostOneAccepted == Cardinality({p \in Proposals : stage[p] = "accepted"}) <= 1

AtMostOneEffect == \A p \in Proposals : effects[p] <= 1

SafeRemoval ==
    \A p \in Proposals : stage[p] \in {"detached", "closed"} => fenced[p] /\ ~running[p]

ClosedHadEffect == \A p \in Proposals : stage[p] = "closed" => effects[p] = 1

HeadIsFinal == [][head = None]_head

AllClose == <>(\A p \in Proposals : stage[p] = "closed")
=============================================================================
