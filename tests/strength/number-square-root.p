% Nine is a square.
fof(plus_zero, axiom, ! [X] : plus(X,z) = X).
fof(plus_next, axiom, ! [X,Y] : plus(X,s(Y)) = s(plus(X,Y))).
fof(times_zero, axiom, ! [X] : times(X,z) = z).
fof(times_next, axiom, ! [X,Y] : times(X,s(Y)) = plus(times(X,Y),X)).
fof(goal, conjecture, times(s(s(s(z))),s(s(s(z)))) = s(s(s(s(s(s(s(s(s(z)))))))))).
