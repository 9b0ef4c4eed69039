% With B and M, everything has a fixed point.
fof(b, axiom, ! [X,Y,Z] : ap(ap(ap(b,X),Y),Z) = ap(X,ap(Y,Z))).
fof(m, axiom, ! [X] : ap(m,X) = ap(X,X)).
fof(goal, conjecture, ! [F] : ? [X] : ap(F,X) = X).
