% Equivalence associates and commutes.
fof(goal, conjecture, ((((a <=> b) <=> c) <=> d) <=> (e <=> f)) <=> (f <=> (d <=> (b <=> (e <=> (c <=> a)))))).
