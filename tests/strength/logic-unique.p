% Two ways to say that there is exactly one.
fof(goal, conjecture, (? [X] : ! [Y] : (p(Y) <=> X = Y)) <=> ((? [X] : p(X)) & ! [X,Y] : ((p(X) & p(Y)) => X = Y))).
