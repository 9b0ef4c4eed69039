% A reflexive Euclidean relation is an equivalence.
fof(reflexive, axiom, ! [X] : r(X,X)).
fof(euclidean, axiom, ! [X,Y,Z] : ((r(X,Y) & r(X,Z)) => r(Y,Z))).
fof(goal, conjecture, ! [X,Y,Z] : ((r(X,Y) => r(Y,X)) & ((r(X,Y) & r(Y,Z)) => r(X,Z)))).
