% Status : Theorem
% A group of exponent 2 is commutative.
fof(associativity, axiom, ! [X,Y,Z] : times(times(X,Y),Z) = times(X,times(Y,Z))).
fof(left_identity, axiom, ! [X] : times(one,X) = X).
fof(left_inverse, axiom, ! [X] : times(inverse(X),X) = one).
fof(exponent_2, axiom, ! [X] : times(X,X) = one).
fof(commutativity, conjecture, ! [X,Y] : times(X,Y) = times(Y,X)).
