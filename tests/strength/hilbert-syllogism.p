% Implications compose.
fof(detach, axiom, ! [X,Y] : ((t(i(X,Y)) & t(X)) => t(Y))).
fof(k, axiom, ! [X,Y] : t(i(X,i(Y,X)))).
fof(s, axiom, ! [X,Y,Z] : t(i(i(X,i(Y,Z)),i(i(X,Y),i(X,Z))))).
fof(goal, conjecture, t(i(i(b,c),i(i(a,b),i(a,c))))).
