% A homomorphism keeps inverses.
fof(associative, axiom, ! [X,Y,Z] : m(m(X,Y),Z) = m(X,m(Y,Z))).
fof(unit, axiom, ! [X] : m(e,X) = X).
fof(inverse, axiom, ! [X] : m(i(X),X) = e).
fof(keeps, axiom, ! [X,Y] : h(m(X,Y)) = m(h(X),h(Y))).
fof(goal, conjecture, ! [X] : h(i(X)) = i(h(X))).
