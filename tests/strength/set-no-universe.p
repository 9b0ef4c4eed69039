% With separation, no set holds everything.
fof(separation, axiom, ! [A] : ? [B] : ! [X] : (in(X,B) <=> (in(X,A) & ~ in(X,X)))).
fof(goal, conjecture, ~ ? [U] : ! [X] : in(X,U)).
