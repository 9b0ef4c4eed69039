% A group of exponent 2 is commutative.
fof(associative, axiom, ! [X,Y,Z] : m(m(X,Y),Z) = m(X,m(Y,Z))).
fof(unit, axiom, ! [X] : m(e,X) = X).
fof(inverse, axiom, ! [X] : m(i(X),X) = e).
fof(square, axiom, ! [X] : m(X,X) = e).
fof(goal, conjecture, ! [X,Y] : m(X,Y) = m(Y,X)).
