% Suprema associate.
fof(reflexive, axiom, ! [X] : le(X,X)).
fof(transitive, axiom, ! [X,Y,Z] : ((le(X,Y) & le(Y,Z)) => le(X,Z))).
fof(antisymmetric, axiom, ! [X,Y] : ((le(X,Y) & le(Y,X)) => X = Y)).
fof(supremum, axiom, ! [X,Y,Z] : (le(sup(X,Y),Z) <=> (le(X,Z) & le(Y,Z)))).
fof(goal, conjecture, ! [X,Y,Z] : sup(sup(X,Y),Z) = sup(X,sup(Y,Z))).
