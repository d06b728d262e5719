----------------------------- MODULE Transition -----------------------------
(***************************************************************************)
(* The transition protocol as the kernel implements it, in one scope.      *)
(*                                                                         *)
(* The variables are what is durable: journals, what owners have done, and *)
(* the lineage of the head. The faults are in what is left out:            *)
(*                                                                         *)
(*  - A request may reach its owner at any time after its intent, and any  *)
(*    number of times, so Apply asks only that the intent is journalled.   *)
(*  - A reply may be lost, so what an owner or the store does and what the *)
(*    journal says of it are always separate steps.                        *)
(*  - A coordinator may crash, or run beside its replacement, between any  *)
(*    two steps. No action reads its memory, so a crash changes nothing    *)
(*    here, and each action must be possible from the journal alone.       *)
(*                                                                         *)
(* Each action of a proposal reads its own records and the lineage, and    *)
(* nothing of any rival.                                                   *)
(***************************************************************************)
EXTENDS Naturals, Sequences

CONSTANTS
    Proposals,
    Epochs,     \* the epochs that a proposal may expect
    Kinds,      \* the kinds of effect that a plan may have; see Cleanup
    Lengths,    \* the lengths that a plan may have
    MaxJobs,    \* the most jobs that run on one resource at once
    Weakening   \* "none", or the one safeguard that a configuration takes away

ASSUME Kinds \subseteq {"budget", "worker", "undoable", "irreversible"}
ASSUME Weakening \in {"none", "no sealing", "no lineage", "no fence", "late abort"}

VARIABLES
    proposal,   \* the plan of each proposal and the epoch that it expects; never changed
    journal,    \* what its coordinator has made durable
    owners,     \* what owners have done for it
    lineage     \* the proposal accepted for each epoch, from 1

vars == <<proposal, journal, owners, lineage>>

Plans == {plan \in UNION {[1..n -> Kinds] : n \in Lengths} :
             \A i \in DOMAIN plan : plan[i] = "budget" => i = 1}

Init ==
    /\ proposal \in [Proposals -> [plan : Plans, expects : Epochs]]
    /\ journal = [p \in Proposals |->
                    [stage |-> "proposed", ending |-> "none",
                     intents |-> {}, receipts |-> {}, refusals |-> {}, residual |-> {}]]
    /\ owners = [p \in Proposals |->
                    [applied |-> {}, refused |-> {}, sealed |-> {},
                     jobs |-> [i \in DOMAIN proposal[p].plan |-> 0]]]
    /\ lineage = <<>>

-----------------------------------------------------------------------------
(* An operation is a step of the plan and a verb, which is its identity.   *)

Steps(p) == DOMAIN proposal[p].plan
Kind(p, i) == proposal[p].plan[i]
Stage(p) == journal[p].stage
Make(i) == <<i, "make">>

\* The verbs that remove each kind of effect. Jobs run on a worker.
Cleanup(kind) ==
    CASE kind = "worker"       -> {"checkpoint", "undo"} \cup
                                  IF Weakening = "no fence" THEN {} ELSE {"fence"}
      [] kind = "irreversible" -> {}
      [] OTHER                 -> {"undo"}

\* The intents with no outcome in the journal, and those that no owner has answered.
Unsettled(p) == journal[p].intents \ (journal[p].receipts \cup journal[p].refusals)
Unanswered(p) == journal[p].intents \ (owners[p].applied \cup owners[p].refused \cup owners[p].sealed)

Made(p) == {i \in Steps(p) : Make(i) \in journal[p].receipts}

\* The effects that stay: they cannot be undone, or their cleanup was refused.
Stuck(p) == {i \in Made(p) : \/ Kind(p, i) = "irreversible"
                             \/ \E op \in journal[p].refusals : op[1] = i}

\* The cleanup that is still to do.
Due(p) == (UNION {{i} \X Cleanup(Kind(p, i)) : i \in Made(p) \ Stuck(p)}) \ journal[p].receipts

\* Cleanup goes in four passes, each backwards through the plan, so the budget is last.
Pass(p, op) ==
    CASE op[2] = "checkpoint"      -> 1
      [] op[2] = "fence"           -> 2
      [] Kind(p, op[1]) = "worker" -> 3
      [] OTHER                     -> 4
NoLater(p, a, b) == Pass(p, a) < Pass(p, b) \/ (Pass(p, a) = Pass(p, b) /\ a[1] >= b[1])

\* Cleanup begins once every effect is known to have happened or never to happen.
Settled(p) == \A op \in Unsettled(p) : op[2] = "make" /\ Weakening = "no sealing"

Decided(p) == Len(lineage) > proposal[p].expects
Winner(p) == lineage[proposal[p].expects + 1]

-----------------------------------------------------------------------------
(* The coordinator. Each of its actions is one append to its journal.      *)

Write(p, record) == journal' = [journal EXCEPT ![p] = record] /\ UNCHANGED <<proposal, owners, lineage>>
Enter(p, stage) == Write(p, [journal[p] EXCEPT !.stage = stage])
Intend(p, op) == op \notin journal[p].intents /\ Write(p, [journal[p] EXCEPT !.intents = @ \cup {op}])
Close(p, ending) == Write(p, [journal[p] EXCEPT !.stage = "closing", !.ending = ending])

\* The head that it expects exists. It may have moved on since it was read.
Admit(p) ==
    /\ Stage(p) = "proposed"
    /\ Len(lineage) >= proposal[p].expects
    /\ Enter(p, "admitted")

\* Effects are intended in the plan's order, each after the receipt of the last.
IntendEffect(p) ==
    /\ Stage(p) = "admitted"
    /\ \E i \in Steps(p) : Made(p) = 1..(i - 1) /\ Intend(p, Make(i))

\* It learns an owner's answer, from a reply or by reconciling.
Settle(p) ==
    /\ Stage(p) \in {"admitted", "closing"}
    /\ \E op \in Unsettled(p) \ Unanswered(p) :
          IF op \in owners[p].applied
          THEN Write(p, [journal[p] EXCEPT !.receipts = @ \cup {op}])
          ELSE Write(p, [journal[p] EXCEPT !.refusals = @ \cup {op}])

\* The intent to commit. A swap may land at any time after it.
Commit(p) ==
    /\ Stage(p) = "admitted"
    /\ Made(p) = Steps(p)
    /\ Enter(p, "committing")

\* A refusal or an expiry can end it, but only before the intent to commit.
Abort(p) ==
    /\ \/ Stage(p) \in {"proposed", "admitted"}
       \/ Stage(p) = "committing" /\ Weakening = "late abort"
    /\ Close(p, "aborted")

\* The lineage shows that it has won, whatever became of the reply to its swap.
Activate(p) ==
    /\ Stage(p) = "committing"
    /\ Decided(p) /\ Winner(p) = p
    /\ Enter(p, "active")

\* The lineage shows another successor. The head alone would show it for only one epoch.
Lose(p) ==
    /\ Stage(p) \in {"proposed", "admitted", "committing"}
    /\ Decided(p) /\ Winner(p) # p
    /\ Weakening = "no lineage" => Len(lineage) = proposal[p].expects + 1
    /\ Close(p, "superseded")

\* The winner is told to retire.
Retire(p) == Stage(p) = "active" /\ Close(p, "completed")

\* The first of the cleanup that is due.
IntendCleanup(p) ==
    /\ Stage(p) = "closing"
    /\ Settled(p)
    /\ LET due == Due(p)
       IN  \E op \in due : (\A other \in due : NoLater(p, op, other)) /\ Intend(p, op)

\* The terminal receipt lists what could not be undone.
End(p) ==
    /\ Stage(p) = "closing"
    /\ Settled(p)
    /\ Due(p) = {}
    /\ Write(p, [journal[p] EXCEPT !.stage = "ended", !.residual = Stuck(p)])

-----------------------------------------------------------------------------
(* The owners and the store. An identity is answered once.                 *)

Act(p, record) == owners' = [owners EXCEPT ![p] = record] /\ UNCHANGED <<proposal, journal, lineage>>

\* An owner applies a request, however late. It removes no worker while a job runs.
Apply(p) ==
    \E op \in Unanswered(p) :
        /\ op[2] = "undo" => owners[p].jobs[op[1]] = 0
        /\ Act(p, [owners[p] EXCEPT !.applied = @ \cup {op}])

\* An owner may say no to anything.
Refuse(p) ==
    \E op \in journal[p].intents :
        /\ op \in Unanswered(p)
        /\ Act(p, [owners[p] EXCEPT !.refused = @ \cup {op}])

\* A closing coordinator has an owner refuse for ever an effect that it has not seen.
Seal(p) ==
    /\ Stage(p) = "closing"
    /\ Weakening # "no sealing"
    /\ \E op \in Unanswered(p) : op[2] = "make" /\ Act(p, [owners[p] EXCEPT !.sealed = @ \cup {op}])

\* A worker takes jobs from its making until its fence, whatever the stage.
AdmitJob(p) ==
    \E i \in Steps(p) :
        /\ Kind(p, i) = "worker"
        /\ Make(i) \in owners[p].applied
        /\ <<i, "fence">> \notin owners[p].applied
        /\ owners[p].jobs[i] < MaxJobs
        /\ Act(p, [owners[p] EXCEPT !.jobs[i] = @ + 1])

\* A job ends in its own time.
FinishJob(p, i) ==
    /\ i \in Steps(p)
    /\ owners[p].jobs[i] > 0
    /\ Act(p, [owners[p] EXCEPT !.jobs[i] = @ - 1])

\* The store accepts a successor of the present head, and of no other.
Swap(p) ==
    /\ \/ Stage(p) = "committing"
       \/ Weakening = "late abort" /\ journal[p].ending = "aborted" /\ Made(p) = Steps(p)
    /\ Len(lineage) = proposal[p].expects
    /\ lineage' = Append(lineage, p)
    /\ UNCHANGED <<proposal, journal, owners>>

-----------------------------------------------------------------------------
\* What must go on happening once faults stop.
Progress(p) ==
    \/ Admit(p)
    \/ IntendEffect(p)
    \/ Settle(p)
    \/ Commit(p)
    \/ Activate(p)
    \/ Lose(p)
    \/ Retire(p)
    \/ IntendCleanup(p)
    \/ End(p)
    \/ Apply(p)
    \/ Seal(p)
    \/ Swap(p)
    \/ \E i \in Steps(p) : FinishJob(p, i)

Next == \E p \in Proposals : Progress(p) \/ Abort(p) \/ Refuse(p) \/ AdmitJob(p)

\* An abort is owed only where there is no other way on.
MustAbort(p) == (journal[p].refusals # {} \/ Len(lineage) < proposal[p].expects) /\ Abort(p)

\* Jobs can come and go for ever, so the coordinator's fairness does not count them.
Fair(p) ==
    /\ WF_<<journal, lineage>>(Progress(p) \/ MustAbort(p))
    /\ WF_vars(Apply(p))
    /\ \A i \in UNION {1..n : n \in Lengths} : WF_vars(FinishJob(p, i))

Spec == Init /\ [][Next]_vars /\ \A p \in Proposals : Fair(p)

-----------------------------------------------------------------------------
Won(p) == \E epoch \in DOMAIN lineage : lineage[epoch] = p
Did(p, i, verb) == <<i, verb>> \in owners[p].applied

OneSuccessor == \A epoch \in DOMAIN lineage : proposal[lineage[epoch]].expects = epoch - 1

IntentFirst == \A p \in Proposals : owners[p].applied \subseteq journal[p].intents

\* At most one outcome is unknown at a time.
NoBlindRetry ==
    Weakening # "no sealing" => \A p \in Proposals : \A a, b \in Unsettled(p) : a = b

SafeRemoval ==
    \A p \in Proposals : \A i \in Steps(p) :
        Kind(p, i) = "worker" /\ Did(p, i, "undo") => Did(p, i, "checkpoint") /\ owners[p].jobs[i] = 0

BudgetLast ==
    \A p \in Proposals :
        Kind(p, 1) = "budget" /\ Did(p, 1, "undo") =>
            \A i \in Made(p) \ Stuck(p) : Did(p, i, "undo")

TrueEnding ==
    \A p \in Proposals :
        /\ Stage(p) = "active" \/ journal[p].ending = "completed" => Won(p)
        /\ journal[p].ending = "superseded" => Decided(p) /\ ~Won(p)
        /\ journal[p].ending = "aborted" => ~Won(p)

NoOrphans ==
    \A p \in Proposals :
        Stage(p) = "ended" =>
            \A i \in Steps(p) : Did(p, i, "make") => Did(p, i, "undo") \/ i \in journal[p].residual

FenceHolds ==
    [][\A p \in Proposals : \A i \in Steps(p) :
          Did(p, i, "fence") => owners'[p].jobs[i] <= owners[p].jobs[i]]_owners

LoserStops ==
    [][\A p \in Proposals :
          journal[p].ending # "none" =>
              /\ journal'[p].ending = journal[p].ending
              /\ \A op \in journal'[p].intents \ journal[p].intents : op[2] # "make"]_journal

EventuallyClosed == <>(\A p \in Proposals : Stage(p) = "ended")
=============================================================================
