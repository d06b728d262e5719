---- MODULE Lock ----
\* Entering is enabled only now and then, so it takes strong fairness.
CONSTANT Clients
VARIABLE at
Init == at = [c \in Clients |-> "idle"]
Go(c, from, to) == at[c] = from /\ at' = [at EXCEPT ![c] = to]
Ask(c) == Go(c, "idle", "waiting")
Enter(c) == (\A d \in Clients : at[d] # "inside") /\ Go(c, "waiting", "inside")
Leave(c) == Go(c, "inside", "idle")
Next == \E c \in Clients : Ask(c) \/ Enter(c) \/ Leave(c)
Unfair == Init /\ [][Next]_at
Weak == Unfair /\ \A c \in Clients : WF_at(Enter(c)) /\ WF_at(Leave(c))
Strong == Unfair /\ \A c \in Clients : SF_at(Enter(c)) /\ WF_<<at>>(Leave(c))
Shared == Unfair /\ SF_at(\E c \in Clients : Enter(c)) /\ \A c \in Clients : WF_at(Leave(c))
Served == \A c \in Clients : at[c] = "waiting" ~> at[c] = "inside"
Leaves == \A c \in Clients : at[c] = "inside" ~> at[c] = "idle"
Used == <>(\E c \in Clients : at[c] = "inside")
====
