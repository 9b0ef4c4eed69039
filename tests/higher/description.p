% Status : Theorem
% The one element that equals a is a.
thf(a_type,type, a: $i).
thf(goal,conjecture, (@- [X: $i] : (a = X)) = a).
