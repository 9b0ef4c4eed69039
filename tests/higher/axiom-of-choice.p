% Status : Theorem
% An injection has a left inverse, which only a choice function can give.
thf(f_type,type, f: $i > $i).
thf(injective,axiom, ! [X: $i,Y: $i] : (((f @ X) = (f @ Y)) => (X = Y))).
thf(goal,conjecture, ? [G: $i > $i] : ! [X: $i] : ((G @ (f @ X)) = X)).
