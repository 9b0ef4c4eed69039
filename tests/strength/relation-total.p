% Of two transitive relations that cover all pairs, one of them symmetric, one covers all.
fof(first, axiom, ! [X,Y,Z] : ((p(X,Y) & p(Y,Z)) => p(X,Z))).
fof(second, axiom, ! [X,Y,Z] : ((q(X,Y) & q(Y,Z)) => q(X,Z))).
fof(symmetric, axiom, ! [X,Y] : (q(X,Y) => q(Y,X))).
fof(cover, axiom, ! [X,Y] : (p(X,Y) | q(X,Y))).
fof(goal, conjecture, (! [X,Y] : p(X,Y)) | (! [X,Y] : q(X,Y))).
