% S and K make an identity.
fof(s, axiom, ! [X,Y,Z] : ap(ap(ap(s,X),Y),Z) = ap(ap(X,Z),ap(Y,Z))).
fof(k, axiom, ! [X,Y] : ap(ap(k,X),Y) = X).
fof(goal, conjecture, ? [I] : ! [X] : ap(I,X) = X).
