% The inverse of a product.
fof(associative, axiom, ! [X,Y,Z] : m(m(X,Y),Z) = m(X,m(Y,Z))).
fof(unit, axiom, ! [X] : m(e,X) = X).
fof(inverse, axiom, ! [X] : m(i(X),X) = e).
fof(goal, conjecture, ! [X,Y] : i(m(X,Y)) = m(i(Y),i(X))).
