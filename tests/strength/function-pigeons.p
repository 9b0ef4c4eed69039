% No injection takes four objects to three.
fof(holes, axiom, ! [X] : (h(X) = a | h(X) = b | h(X) = c)).
fof(pigeons, axiom, $distinct(p,q,r,s)).
fof(goal, conjecture, ? [X,Y] : (X != Y & h(X) = h(Y))).
