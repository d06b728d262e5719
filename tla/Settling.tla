------------------------------ MODULE Settling ------------------------------
(***************************************************************************)
(* How the kernel settles one step of a saga, at an owner that keeps only  *)
(* some promises. The promises are chosen in the first state.              *)
(*                                                                         *)
(* The state is that of the step's latest identity. Of the identities that *)
(* it replaced, there is only whether one can still have an effect.        *)
(*                                                                         *)
(*  - A request may be lost, or arrive at any time within the longest      *)
(*    delay. The network copies none.                                      *)
(*  - A reply may be lost, so what an owner has said and what the journal  *)
(*    makes of it are always separate steps.                               *)
(*  - A coordinator may crash, or stall and wake after its replacement has *)
(*    ended. So Send asks for leave, and not for the stage.                *)
(*  - Time is the order in which deadlines pass. The kernel allows for the *)
(*    bound on clocks, so it never takes one for passed too soon.          *)
(***************************************************************************)
EXTENDS Naturals

CONSTANT Weakening   \* "none", or the one safeguard that a configuration takes away

ASSUME Weakening \in {"none", "late repeat", "no deadline", "no delay", "no lookup age", "no lookup", "no repeat", "no doubt",
                      "any answer"}

VARIABLES
    promises,   \* what the owner and the network guarantee; never changed
    journal,    \* what the coordinator has made durable
    clock,      \* which deadlines of the identity have passed
    network,    \* its requests for the effect
    owner,      \* what the owner has done and said about it
    effects     \* what is in force for the step, under any identity

vars == <<promises, journal, clock, network, owner, effects>>

Promises == [deduplication : {"never", "a while", "forever"},
             lookup : {"never", "stale", "exact"},
             sealing : BOOLEAN,
             keepsErrors : BOOLEAN,
             longestDelay : BOOLEAN,    \* there is such a bound
             undo : BOOLEAN]            \* the effect can be undone

\* leave:  an intent's deadline is still to come.
\* young:  a request that is sent now must arrive while the identity is remembered.
\* waited: since the last request, the longest "delay" has passed, or that and the lookup's "age".
Stopped == [leave |-> FALSE, young |-> FALSE, waited |-> "age"]

\* sent counts the requests that may have been let in, and flying those that may yet be.
\* 2 stands for any more than one. late says that one was sent when the identity was not young.
Silent == [sent |-> 0, flying |-> 0, late |-> FALSE]

\* said is its final answer. absent is how long the wait had been when a lookup last found nothing.
Blank == [made |-> FALSE, undone |-> FALSE, refused |-> FALSE, sealed |-> FALSE, erred |-> FALSE,
          said |-> "nothing", absent |-> "nothing"]

Init ==
    /\ promises \in Promises
    /\ journal = [stage |-> "enacting", identity |-> "none", undo |-> "none"]
    /\ clock = Stopped
    /\ network = Silent
    /\ owner = Blank
    /\ effects = [inForce |-> 0, stray |-> FALSE]

-----------------------------------------------------------------------------
(* What the promises allow.                                                *)

\* Anyone may repeat the request at any time, and so learn its outcome.
Timeless == promises.deduplication = "forever" /\ ~promises.keepsErrors

\* A life of some length is of use only with a bound on delay.
Repeatable == promises.deduplication = "forever" \/ (promises.deduplication = "a while" /\ promises.longestDelay)

\* With neither of the better means, an intent has a deadline, and the coordinator may have to wait.
Timed == ~promises.sealing /\ ~Timeless

\* A lookup that finds nothing can prove that nothing will come.
Provable == promises.lookup # "never" /\ promises.longestDelay

\* The owner may take a request for the first that it has seen.
Forgets == promises.deduplication = "never" \/ (promises.deduplication = "a while" /\ network.late)

More(n) == IF n = 0 THEN 1 ELSE 2
Ended == journal.stage \in {"done", "undone", "in doubt"}
Open == journal.identity = "intent"

-----------------------------------------------------------------------------
(* The coordinator.                                                        *)

Write(record) == journal' = record /\ UNCHANGED <<promises, clock, network, owner, effects>>
Outcome(identity) == Open /\ Write([journal EXCEPT !.identity = identity])

\* The first intent of an identity. A dead one is replaced, whatever it has left on its way.
Intend ==
    /\ journal.stage = "enacting"
    /\ journal.identity \in {"none", "dead"}
    /\ journal' = [journal EXCEPT !.identity = "intent"]
    /\ clock' = [Stopped EXCEPT !.leave = TRUE, !.young = Repeatable]
    /\ network' = Silent
    /\ owner' = Blank
    /\ effects' = [effects EXCEPT !.stray =
                      @ \/ (journal.identity = "dead" /\ ~owner.sealed /\ (clock.leave \/ network.flying > 0))]
    /\ UNCHANGED promises

\* A further intent gives leave to repeat. What a lookup has missed then proves nothing.
Renew ==
    /\ Open /\ Timed /\ clock.young
    /\ clock' = [clock EXCEPT !.leave = TRUE]
    /\ owner' = [owner EXCEPT !.absent = "nothing"]
    /\ UNCHANGED <<promises, journal, network, effects>>

\* It sends the request: for the first time, or again while that must arrive in time.
Send ==
    /\ journal.identity # "none"
    /\ clock.leave \/ Timeless \/ (Weakening = "no deadline" /\ network.sent = 0)
    /\ network.sent = 0 \/ clock.young \/ (Weakening = "late repeat" /\ Repeatable)
    /\ network' = [sent |-> More(network.sent), flying |-> More(network.flying), late |-> network.late \/ ~clock.young]
    /\ clock' = [clock EXCEPT !.waited = "nothing"]
    /\ UNCHANGED <<promises, journal, owner, effects>>

\* It journals the owner's final answer. A sealed identity is dead.
Settle ==
    \/ owner.said = "applied" /\ Outcome("receipt")
    \/ owner.said = "refused" /\ Outcome("refusal")
    \/ owner.said = "sealed" /\ Outcome("dead")
    \/ owner.said # "nothing" /\ Weakening = "any answer" /\ Outcome("receipt")

\* The writer of the intent knows that no request was let in, and gives up its leave.
Abandon ==
    /\ Open /\ ~Timeless /\ network.sent = 0
    /\ journal' = [journal EXCEPT !.identity = "dead"]
    /\ clock' = [clock EXCEPT !.leave = FALSE]
    /\ UNCHANGED <<promises, network, owner, effects>>

\* A lookup found nothing after the last deadline, the longest delay and the lookup's age.
BelieveAbsent ==
    /\ Provable
    /\ \/ owner.absent = "age"
       \/ owner.absent = "delay" /\ Weakening = "no lookup age"
       \/ owner.absent = "early" /\ ~clock.leave /\ promises.lookup = "exact" /\ Weakening = "no delay"
    /\ Outcome("dead")

\* Nothing can settle it. Where there is a longest delay, no request can still take effect.
Doubt ==
    /\ Weakening # "no doubt"
    /\ Timed /\ ~clock.leave
    /\ Provable => Weakening = "no lookup"
    /\ clock.young => promises.keepsErrors \/ Weakening = "no repeat"
    /\ promises.longestDelay => clock.waited # "nothing"
    /\ Outcome("doubt")

\* A refusal, a cancel or a rival can turn the saga back at any moment.
Close == journal.stage = "enacting" /\ Write([journal EXCEPT !.stage = "closing"])

\* It undoes only an effect for which it has a receipt.
IntendUndo ==
    /\ journal.stage = "closing" /\ journal.identity = "receipt" /\ journal.undo = "none"
    /\ promises.undo
    /\ Write([journal EXCEPT !.undo = "intent"])

\* It learns that the effect is undone.
SettleUndo == journal.undo = "intent" /\ owner.undone /\ Write([journal EXCEPT !.undo = "receipt"])

\* The saga is done, as far as this step goes.
Complete == journal.stage = "enacting" /\ journal.identity = "receipt" /\ Write([journal EXCEPT !.stage = "done"])

\* The saga ends with the step undone, or with its identity listed as in doubt.
End ==
    /\ journal.stage = "closing" /\ ~Open
    /\ journal.identity = "receipt" /\ promises.undo => journal.undo = "receipt"
    /\ Write([journal EXCEPT !.stage = IF journal.identity = "doubt" THEN "in doubt" ELSE "undone"])

-----------------------------------------------------------------------------
(* Time.                                                                   *)

Tick(record) == clock' = record /\ UNCHANGED <<promises, journal, network, owner, effects>>

\* The last deadline passes, or nobody is left who would send under it.
Lapse == clock.leave /\ Tick([clock EXCEPT !.leave = FALSE])

\* Less than the longest delay is left of the identity's life, counted from its first intent.
Age == clock.young /\ promises.deduplication = "a while" /\ Tick([clock EXCEPT !.young = FALSE])

\* The longest delay passes. A request that has not arrived never will.
PassDelay ==
    /\ promises.longestDelay /\ clock.waited = "nothing"
    /\ clock' = [clock EXCEPT !.waited = "delay"]
    /\ network' = [network EXCEPT !.flying = 0]
    /\ UNCHANGED <<promises, journal, owner, effects>>

\* After that the lookup's age passes, and no lookup misses the effect.
PassAge == clock.waited = "delay" /\ Tick([clock EXCEPT !.waited = "age"])

-----------------------------------------------------------------------------
(* The owner.                                                              *)

Act(record) == owner' = record /\ UNCHANGED <<promises, journal, clock, network, effects>>

Arrive(record) ==
    /\ network.flying > 0
    /\ network' = [network EXCEPT !.flying = IF @ = 1 THEN 0 ELSE @]
    /\ owner' = record
    /\ UNCHANGED <<promises, journal, clock>>

New == Forgets \/ ~(owner.made \/ owner.erred)

Fate == CASE owner.made                   -> "applied"
          [] ~owner.made /\ owner.refused -> "refused"
          [] OTHER                        -> IF owner.sealed THEN "sealed" ELSE "nothing"

Willing == New /\ ~owner.refused /\ ~owner.sealed

Make(record) ==
    /\ Arrive([record EXCEPT !.made = TRUE])
    /\ effects' = [effects EXCEPT !.inForce = More(@)]

\* It makes the effect, and says so.
Apply == Willing /\ Make([owner EXCEPT !.said = "applied"])

\* It makes the effect, and gives no answer or an error, which it may store.
ApplyUnanswered == Willing /\ (Make(owner) \/ (promises.keepsErrors /\ Make([owner EXCEPT !.erred = TRUE])))

\* It stores an error, with no effect. An error that is not stored is as good as a lost request.
KeepError == promises.keepsErrors /\ Arrive([owner EXCEPT !.erred = TRUE]) /\ UNCHANGED effects

\* It turns the step down for good.
Refuse ==
    /\ New /\ ~owner.made /\ ~owner.sealed
    /\ Arrive([owner EXCEPT !.refused = TRUE, !.said = "refused"])
    /\ UNCHANGED effects

\* It gives a repeat the first answer, and refuses a request under a sealed identity.
Replay ==
    /\ Fate # "nothing"
    /\ owner.made => ~New /\ ~owner.erred
    /\ Arrive([owner EXCEPT !.said = Fate])
    /\ UNCHANGED effects

\* It turns the only request away at the door, so the next is a first one.
Throttle ==
    /\ network.sent = 1 /\ network.flying = 1
    /\ network' = Silent
    /\ UNCHANGED <<promises, journal, clock, owner, effects>>

\* It seals the identity, and says what became of it.
Seal ==
    /\ promises.sealing /\ journal.identity # "none"
    /\ Act([owner EXCEPT !.sealed = TRUE, !.said = IF Fate = "nothing" THEN "sealed" ELSE Fate])

Asked == promises.lookup # "never" /\ Timed /\ journal.identity # "none"

\* A lookup finds the effect or the refusal.
Find == Asked /\ Fate # "nothing" /\ Act([owner EXCEPT !.said = Fate])

\* A lookup finds nothing. A stale one may miss an effect that is younger than its age.
Miss ==
    /\ Asked
    /\ Fate = "nothing" \/ (owner.made /\ promises.lookup = "stale" /\ clock.waited # "age")
    /\ Act([owner EXCEPT !.absent = IF clock.leave \/ clock.waited = "nothing" THEN "early" ELSE clock.waited])

\* It removes the effect that an undo names.
Undo ==
    /\ journal.undo = "intent" /\ owner.made /\ ~owner.undone
    /\ owner' = [owner EXCEPT !.undone = TRUE]
    /\ effects' = [effects EXCEPT !.inForce = @ - 1]
    /\ UNCHANGED <<promises, journal, clock, network>>

\* A request under an identity that was replaced takes effect. Only a weakening leaves one that can.
Stray ==
    /\ effects.stray
    /\ effects' = [inForce |-> More(effects.inForce), stray |-> FALSE]
    /\ UNCHANGED <<promises, journal, clock, network, owner>>

-----------------------------------------------------------------------------
Next ==
    \/ Intend
    \/ Renew
    \/ Send
    \/ Settle
    \/ Abandon
    \/ BelieveAbsent
    \/ Doubt
    \/ Close
    \/ IntendUndo
    \/ SettleUndo
    \/ Complete
    \/ End
    \/ Lapse
    \/ Age
    \/ PassDelay
    \/ PassAge
    \/ Apply
    \/ ApplyUnanswered
    \/ KeepError
    \/ Refuse
    \/ Replay
    \/ Throttle
    \/ Seal
    \/ Find
    \/ Miss
    \/ Undo
    \/ Stray

\* What must go on happening once faults stop.
Fair ==
    /\ WF_vars(Intend \/ Settle \/ BelieveAbsent \/ Doubt \/ IntendUndo \/ SettleUndo \/ Complete \/ End)
    /\ WF_vars((Timed /\ Lapse) \/ Age \/ Undo \/ Seal \/ Find)
    /\ WF_vars(Timed /\ ~clock.leave /\ (PassDelay \/ PassAge \/ Miss))
    \* Where a repeat is the means, it is sent until one is answered.
    /\ WF_vars(Timeless /\ Open /\ Send)
    /\ SF_vars(Timeless /\ (Apply \/ Refuse \/ Replay))
    \* It gives up after a refusal, after a doubt, and after so many dead identities.
    /\ SF_vars(journal.identity \in {"refusal", "doubt", "dead"} /\ Close)
    \* An answer or a stored error ends the repeats, so intents are not renewed for ever.
    /\ <>[][~Renew]_vars

Spec == Init /\ [][Next]_vars /\ Fair

-----------------------------------------------------------------------------
NoDuplicate == effects.inForce <= 1

\* After an undone saga nothing that can be undone is in force, then or later.
NoOrphans == journal.stage = "undone" /\ promises.undo => effects.inForce = 0

TrueEnding ==
    /\ journal.stage = "done" => effects.inForce > 0
    /\ journal.stage = "in doubt" <=> Ended /\ journal.identity = "doubt"

\* A step is left in doubt only if no promise can settle it.
DoubtIsLastResort ==
    journal.identity = "doubt" => ~promises.sealing /\ ~Timeless /\ ~Provable /\ (clock.young => promises.keepsErrors)

\* With a longest delay nothing changes after the ending, so a person may look at once.
EndingIsFinal == [][Ended /\ promises.longestDelay => effects' = effects]_vars

EventuallyEnded == <>Ended
=============================================================================
