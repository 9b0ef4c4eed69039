% The power set keeps intersections.
fof(subset, axiom, ! [A,B] : (subset(A,B) <=> ! [X] : (in(X,A) => in(X,B)))).
fof(equal, axiom, ! [A,B] : (A = B <=> (subset(A,B) & subset(B,A)))).
fof(union, axiom, ! [X,A,B] : (in(X,union(A,B)) <=> (in(X,A) | in(X,B)))).
fof(meet, axiom, ! [X,A,B] : (in(X,meet(A,B)) <=> (in(X,A) & in(X,B)))).
fof(minus, axiom, ! [X,A,B] : (in(X,minus(A,B)) <=> (in(X,A) & ~ in(X,B)))).
fof(power, axiom, ! [X,A] : (in(X,power(A)) <=> subset(X,A))).
fof(pair, axiom, ! [X,A,B] : (in(X,pair(A,B)) <=> (X = A | X = B))).
fof(goal, conjecture, ! [A,B] : power(meet(A,B)) = meet(power(A),power(B))).
