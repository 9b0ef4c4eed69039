% A Boolean ring is commutative.
fof(associative, axiom, ! [X,Y,Z] : a(a(X,Y),Z) = a(X,a(Y,Z))).
fof(commutative, axiom, ! [X,Y] : a(X,Y) = a(Y,X)).
fof(zero, axiom, ! [X] : a(z,X) = X).
fof(negation, axiom, ! [X] : a(n(X),X) = z).
fof(product, axiom, ! [X,Y,Z] : m(m(X,Y),Z) = m(X,m(Y,Z))).
fof(left, axiom, ! [X,Y,Z] : m(X,a(Y,Z)) = a(m(X,Y),m(X,Z))).
fof(right, axiom, ! [X,Y,Z] : m(a(X,Y),Z) = a(m(X,Z),m(Y,Z))).
fof(square, axiom, ! [X] : m(X,X) = X).
fof(goal, conjecture, ! [X,Y] : m(X,Y) = m(Y,X)).
