% Status : Theorem
% Intersection is commutative, from the definitions and antisymmetry.
fof(subset, definition, ! [A,B] : (subset(A,B) <=> ! [X] : (in(X,A) => in(X,B)))).
fof(intersection, definition, ! [A,B,X] : (in(X,meet(A,B)) <=> (in(X,A) & in(X,B)))).
fof(antisymmetry, axiom, ! [A,B] : ((subset(A,B) & subset(B,A)) => A = B)).
fof(meet_commutes, conjecture, ! [A,B] : meet(A,B) = meet(B,A)).
