% A right factor cancels.
fof(associative, axiom, ! [X,Y,Z] : m(m(X,Y),Z) = m(X,m(Y,Z))).
fof(unit, axiom, ! [X] : m(e,X) = X).
fof(inverse, axiom, ! [X] : m(i(X),X) = e).
fof(goal, conjecture, ! [X,Y,Z] : (m(X,Z) = m(Y,Z) => X = Y)).
