----------------------------- MODULE Refinement -----------------------------
(***************************************************************************)
(* Within the scope of Supersession, each behaviour of Transition is one   *)
(* of Supersession, fairness included. That scope has one epoch and one    *)
(* plan. No owner refuses, no proposal aborts or loses before it has had   *)
(* its effects, and each worker runs exactly one job.                      *)
(***************************************************************************)
EXTENDS Transition

CONSTANT None

VARIABLE started    \* the proposals whose job has been admitted

Budget == 1
Worker == 2

Starts(p) == owners'[p].jobs[Worker] > owners[p].jobs[Worker]

InScope(p) ==
    /\ owners'[p].refused = {}
    /\ journal'[p].ending # "aborted"
    /\ journal'[p].ending = "superseded" => Made(p) = Steps(p)
    /\ Starts(p) => p \notin started
    /\ Did(p, Worker, "fence")' => p \in started

ScopedInit ==
    /\ Init
    /\ \A p \in Proposals : proposal[p] = [plan |-> <<"budget", "worker">>, expects |-> 0]
    /\ started = {}

ScopedNext ==
    /\ Next
    /\ started' = started \cup {p \in Proposals : Starts(p)}
    /\ \A p \in Proposals : InScope(p)

Scoped ==
    /\ ScopedInit
    /\ [][ScopedNext]_<<vars, started>>
    /\ \A p \in Proposals : Fair(p) /\ WF_vars(p \notin started /\ AdmitJob(p))

-----------------------------------------------------------------------------
StageOf(p) ==
         IF Did(p, Budget, "undo")               THEN "closed"
    ELSE IF Did(p, Worker, "undo")               THEN "detached"
    ELSE IF Did(p, Worker, "fence")              THEN "fenced"
    ELSE IF Did(p, Worker, "checkpoint")         THEN "checkpointed"
    ELSE IF Won(p)                               THEN "accepted"
    ELSE IF journal[p].ending = "superseded"     THEN "lost"
    ELSE IF Make(Worker) \in journal[p].receipts THEN "active"
    ELSE IF Make(Worker) \in journal[p].intents  THEN "prepared"
    ELSE "approved"

\* In Supersession the job starts with the effect, so one that is still to be admitted counts as running.
Paper == INSTANCE Supersession WITH
    stage     <- [p \in Proposals |-> StageOf(p)],
    effects   <- [p \in Proposals |-> IF Did(p, Worker, "make") THEN 1 ELSE 0],
    running   <- [p \in Proposals |-> Did(p, Worker, "make") /\ (p \in started => owners[p].jobs[Worker] > 0)],
    fenced    <- [p \in Proposals |-> Did(p, Worker, "fence")],
    head      <- IF lineage = <<>> THEN None ELSE lineage[1],
    Weakening <- "none"

RefinesSupersession == Paper!Spec
=============================================================================
