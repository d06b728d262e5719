---- MODULE UndirectedGraphs ----
LOCAL INSTANCE FiniteSets
LOCAL HasEdgesOf(G, sizes) ==
    DOMAIN G = {"node", "edge"} /\ \A ends \in G.edge : ends \subseteq G.node /\ Cardinality(ends) \in sizes
LOCAL Component(G, start) ==
    LET RECURSIVE Grown(_)
        Grown(S) ==
            LET more == {n \in G.node \ S : \E m \in S : {m, n} \in G.edge}
            IN IF more = {} THEN S ELSE Grown(S \cup more)
    IN Grown({start})
IsUndirectedGraph(G) == HasEdgesOf(G, {1, 2})
IsLoopFreeUndirectedGraph(G) == HasEdgesOf(G, {2})
AreConnectedIn(m, n, G) == m \in G.node /\ n \in Component(G, m)
ConnectedComponents(G) == {Component(G, n) : n \in G.node}
IsStronglyConnected(G) == Cardinality(ConnectedComponents(G)) = 1
====
