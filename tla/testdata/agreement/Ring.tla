---- MODULE Ring ----
\* The way out is at 2. A shortcut makes a smaller loop that never passes it.
EXTENDS Naturals
VARIABLES at, noise
vars == <<at, noise>>
Init == at = 0 /\ noise = FALSE
Turn == at < 3 /\ at' = (at + 1) % 3 /\ UNCHANGED noise
Shortcut == at = 1 /\ at' = 0 /\ UNCHANGED noise
Exit == at = 2 /\ at' = 3 /\ UNCHANGED noise
Flip == noise' = ~noise /\ UNCHANGED at
Plain == Init /\ [][Turn \/ Exit \/ Flip]_vars
Weak == Plain /\ WF_vars(Turn) /\ WF_vars(Exit)
Strong == Plain /\ WF_vars(Turn) /\ SF_vars(Exit)
Inner == Init /\ [][Turn \/ Exit \/ Shortcut \/ Flip]_vars /\ WF_vars(Turn) /\ SF_vars(Exit)
Forced == Inner /\ SF_vars(at = 1 /\ Turn)
Noisy == Plain /\ WF_vars(Turn \/ Flip) /\ SF_vars(Exit)
Deaf == Plain /\ WF_at(Turn \/ Flip) /\ SF_at(at = 2 /\ at' = 3)
Out == <>(at = 3)
Started == <>(at = 0)
Near == at < 3
====
