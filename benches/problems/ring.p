% Status : Theorem
% A ring in which every cube is its own root is commutative. Far beyond ten seconds of search, so
% it measures the equality rules at full load.
fof(plus_associates, axiom, ! [X,Y,Z] : plus(plus(X,Y),Z) = plus(X,plus(Y,Z))).
fof(plus_commutes, axiom, ! [X,Y] : plus(X,Y) = plus(Y,X)).
fof(zero, axiom, ! [X] : plus(zero,X) = X).
fof(minus, axiom, ! [X] : plus(minus(X),X) = zero).
fof(times_associates, axiom, ! [X,Y,Z] : times(times(X,Y),Z) = times(X,times(Y,Z))).
fof(distributes_left, axiom, ! [X,Y,Z] : times(X,plus(Y,Z)) = plus(times(X,Y),times(X,Z))).
fof(distributes_right, axiom, ! [X,Y,Z] : times(plus(X,Y),Z) = plus(times(X,Z),times(Y,Z))).
fof(cube, hypothesis, ! [X] : times(X,times(X,X)) = X).
fof(times_commutes, conjecture, ! [X,Y] : times(X,Y) = times(Y,X)).
