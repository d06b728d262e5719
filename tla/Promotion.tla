----------------------------- MODULE Promotion ------------------------------
(***************************************************************************)
(* Promotion at the gates of a plan, as the kernel implements it: two      *)
(* people rule on one offer, and one conditional swap accepts it.          *)
(*                                                                         *)
(* The variables are what is durable, and describe the latest gate. The    *)
(* faults are in what is left out:                                         *)
(*                                                                         *)
(*  - A reply may be lost, so the swap and what the journal says of it are *)
(*    separate steps, and a swap may land at any time after its cause.     *)
(*  - A coordinator may crash, or run beside its replacement, between any  *)
(*    two steps. No action reads its memory, so a crash changes nothing    *)
(*    here, and each action must be possible from the journal alone.       *)
(*  - A store's refusal leads to another try, and changes nothing here.    *)
(*                                                                         *)
(* Rows that are not gates touch none of this, and so take no step.        *)
(***************************************************************************)
EXTENDS Naturals, Sequences

CONSTANTS
    Falsehoods, \* the kinds of approval that are sent and must not count; see Mislead
    MaxHeads,   \* a rival writes only while the lineage is shorter than this
    Weakening   \* "none", or the one safeguard that a configuration takes away

ASSUME Falsehoods \subseteq {"replayed", "forged", "second"}
ASSUME Weakening \in {"none", "one approval", "any offer", "any signer", "blind swap",
                      "no lineage", "early stamp", "no overtaking", "early archive", "second thoughts"}

VARIABLES
    journal,    \* the gate's stage, the version that it builds on, and the rulings that count
    rulings,    \* those that have reached the coordinator
    lineage,    \* who made each head since the plan's previous promotion: "gate" or "rival"
    archive     \* how often the archive has taken the gate's version, and its summary

vars == <<journal, rulings, lineage, archive>>

Subjects == {"candidate", "lessons"}
Choices == {"approve", "withhold"}  \* every choice but a plain approval withholds
Items == {"version", "summary"}

Init ==
    /\ journal = [stage |-> "waiting", base |-> 0, counted |-> {}]
    /\ rulings = {}
    /\ lineage = <<>>
    /\ archive = [item \in Items |-> 0]

-----------------------------------------------------------------------------
(* A ruling is "first" if it is its decider's first on this very offer.    *)

Ruling(subject, choice, kind) == [subject |-> subject, choice |-> choice, kind |-> kind]
Ruled(subject) == \E r \in rulings : r.subject = subject /\ r.kind = "first"
Counted(subject) == \E r \in journal.counted : r.subject = subject

Counts(r) ==
    \/ r.kind = "first"
    \/ r.kind = "replayed" /\ Weakening = "any offer"
    \/ r.kind = "forged" /\ Weakening = "any signer"

Decided == \A subject \in Subjects : Counted(subject)
Approved ==
    /\ Decided
    /\ IF Weakening = "one approval"
       THEN \E r \in journal.counted : r.choice = "approve"
       ELSE \A r \in journal.counted : r.choice = "approve"

Stage == journal.stage
Moved == Len(lineage) > journal.base
Successor == lineage[journal.base + 1]
OwnHeads == {i \in DOMAIN lineage : lineage[i] = "gate"}

-----------------------------------------------------------------------------
(* The coordinator. Each of its actions is one append to its journal.      *)

Write(record) == journal' = record /\ UNCHANGED <<rulings, lineage, archive>>
Reach(stage) == Write([journal EXCEPT !.stage = stage])

\* A gate's entry binds the accepted version. That may have moved on since it was
\* read, but is no older than the last promotion, from which the lineage starts again.
Enter ==
    /\ Stage \in {"waiting", "promoted"}
    /\ lineage' = IF Stage = "promoted" THEN SubSeq(lineage, journal.base + 2, Len(lineage)) ELSE lineage
    /\ \E base \in 0..Len(lineage') : journal' = [stage |-> "entered", base |-> base, counted |-> {}]
    /\ rulings' = {}
    /\ archive' = [item \in Items |-> 0]

\* The verified exit, which asks no person and moves no pointer.
Exit == Stage = "entered" /\ Reach("verified")

\* The candidate and the bundle of lessons go before the two people.
Offer == Stage = "verified" /\ Reach("offered")

\* One ruling counts for each subject, in either order.
Count ==
    /\ Stage = "offered"
    /\ \E r \in rulings :
          /\ (Counts(r) /\ ~Counted(r.subject)) \/ (r.kind = "second" /\ Weakening = "second thoughts")
          /\ Write([journal EXCEPT !.counted = {c \in @ : c.subject # r.subject} \cup {r}])

\* Both have ruled, and not both with a plain approval. The plan ends.
Withhold == Stage = "offered" /\ Decided /\ ~Approved /\ Reach("withheld")

\* It learns that it has won, from the reply to its swap or from the lineage.
Win == Stage = "offered" /\ OwnHeads # {} /\ Reach("swapped")

\* The lineage shows another successor. A refused swap would not: a winner's repeat is refused too.
Lose ==
    /\ Stage = "offered" /\ Approved
    /\ Moved /\ (Successor = "rival" \/ Weakening = "no lineage")
    /\ Weakening # "no overtaking"
    /\ Reach("overtaken")

\* The stamp comes last, so a restart goes on until everything agrees with the head.
Stamp ==
    /\ Stage = "swapped"
    /\ Weakening = "early stamp" \/ \A item \in Items : archive[item] = 1
    /\ Reach("promoted")

-----------------------------------------------------------------------------
(* The people, the store, the archive and other writers.                   *)

Send(r) == rulings' = rulings \cup {r} /\ UNCHANGED <<journal, lineage, archive>>
Accept(writer) == lineage' = Append(lineage, writer) /\ UNCHANGED <<journal, rulings, archive>>

\* A person rules on the offer, in their own time.
Rule(subject) ==
    /\ Stage = "offered"
    /\ ~Ruled(subject)
    /\ \E choice \in Choices : Send(Ruling(subject, choice, "first"))

\* At any time there may come an approval that was given for another offer, one that
\* the subject's decider did not sign, or one that follows that decider's first ruling.
Mislead ==
    \E subject \in Subjects, kind \in Falsehoods :
        /\ kind = "second" => Ruled(subject)
        /\ Send(Ruling(subject, "approve", kind))

\* The store accepts a successor of the present head, and of no other.
Swap ==
    /\ Stage = "offered" /\ Approved
    /\ ~Moved \/ (Weakening = "blind swap" /\ OwnHeads = {})
    /\ Accept("gate")

\* Another writer moves the pointer, whatever the stage.
Rival == Len(lineage) < MaxHeads /\ Accept("rival")

\* The archive takes the version and the summary, each under an identity that it answers once.
Keep ==
    /\ Stage = "swapped" \/ (Stage = "offered" /\ Approved /\ Weakening = "early archive")
    /\ \E item \in Items : archive[item] = 0 /\ archive' = [archive EXCEPT ![item] = 1]
    /\ UNCHANGED <<journal, rulings, lineage>>

-----------------------------------------------------------------------------
\* What must go on happening once faults stop. A plan need not have another gate.
Progress ==
    \/ Exit \/ Offer \/ Count \/ Withhold \/ Win \/ Lose \/ Stamp
    \/ Swap \/ Keep
    \/ \E subject \in Subjects : Rule(subject)

Next == Enter \/ Progress \/ Mislead \/ Rival

Spec == Init /\ [][Next]_vars /\ WF_vars(Progress)

-----------------------------------------------------------------------------
Stamped == Stage \in {"promoted", "withheld", "overtaken"}

DualApproval == OwnHeads # {} => \A subject \in Subjects : Ruling(subject, "approve", "first") \in rulings

\* A gate promotes at most once, and only from the version that its offer names.
ApprovedBase == OwnHeads \subseteq {journal.base + 1}

OnlyAcceptedArchived == \A item \in Items : archive[item] > 0 => OwnHeads # {}

StampAgrees ==
    /\ Stage = "promoted" => OwnHeads # {} /\ \A item \in Items : archive[item] = 1
    /\ Stage = "withheld" => OwnHeads = {} /\ \E s \in Subjects : Ruling(s, "withhold", "first") \in rulings
    /\ Stage = "overtaken" => OwnHeads = {} /\ Moved

\* Within a gate, neither a counted ruling nor the base changes, and a halted plan stays so.
RulingsStand ==
    [][/\ Stage \notin {"withheld", "overtaken"}
       /\ Stage \notin {"waiting", "promoted"} =>
             journal.counted \subseteq journal'.counted /\ journal'.base = journal.base]_journal

EventuallyStamped == Stage = "entered" ~> Stamped
=============================================================================
