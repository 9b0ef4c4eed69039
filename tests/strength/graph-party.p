% Among six people, three know each other or three do not.
fof(symmetric, axiom, ! [X,Y] : (knows(X,Y) => knows(Y,X))).
fof(guests, axiom, $distinct(a,b,c,d,e,f)).
fof(goal, conjecture, ? [X,Y,Z] : (X != Y & Y != Z & X != Z & (knows(X,Y) <=> knows(Y,Z)) & (knows(Y,Z) <=> knows(X,Z)))).
