% Status : Theorem
% A question gets an answer as well as a proof.
fof(grandparent, axiom, ! [X,Y,Z] : ((parent(X,Y) & parent(Y,Z)) => grandparent(X,Z))).
fof(zeus, axiom, parent(cronus,zeus)).
fof(ares, axiom, parent(zeus,ares)).
fof(who, question, ? [Who] : grandparent(Who,ares)).
