% Status : Theorem
% In a group, a left factor cancels. The proof needs paramodulation.
fof(associativity, axiom, ! [X,Y,Z] : times(times(X,Y),Z) = times(X,times(Y,Z))).
fof(left_identity, axiom, ! [X] : times(one,X) = X).
fof(left_inverse, axiom, ! [X] : times(inverse(X),X) = one).
fof(inverse_cancels, conjecture, ! [X,Y] : times(inverse(X),times(X,Y)) = Y).
