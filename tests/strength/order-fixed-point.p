% The least prefixed point of a monotone function is fixed.
fof(reflexive, axiom, ! [X] : le(X,X)).
fof(transitive, axiom, ! [X,Y,Z] : ((le(X,Y) & le(Y,Z)) => le(X,Z))).
fof(antisymmetric, axiom, ! [X,Y] : ((le(X,Y) & le(Y,X)) => X = Y)).
fof(monotone, axiom, ! [X,Y] : (le(X,Y) => le(f(X),f(Y)))).
fof(lower, axiom, ! [X] : (le(f(X),X) => le(mu,X))).
fof(greatest, axiom, ! [Y] : ((! [X] : (le(f(X),X) => le(Y,X))) => le(Y,mu))).
fof(goal, conjecture, f(mu) = mu).
