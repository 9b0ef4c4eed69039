% A set that is closed under division has inverses and products.
fof(associative, axiom, ! [X,Y,Z] : m(m(X,Y),Z) = m(X,m(Y,Z))).
fof(unit, axiom, ! [X] : m(e,X) = X).
fof(inverse, axiom, ! [X] : m(i(X),X) = e).
fof(closed, axiom, ! [X,Y] : ((s(X) & s(Y)) => s(m(X,i(Y))))).
fof(goal, conjecture, ! [X,Y] : ((s(X) & s(Y)) => s(m(X,Y)))).
