% Status : CounterSatisfiable
% If several elements are free, the description may be none of them.
% It may stay undecided.
thf(free_type,type, free: $i > $o).
thf(some,axiom, ? [X: $i] : (free @ X)).
thf(goal,conjecture, free @ (@- [X: $i] : (free @ X))).
