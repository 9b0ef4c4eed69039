% Status : Theorem
% No function maps a type onto its sets.
thf(goal,conjecture, ~ ? [F: $i > $i > $o] : ! [S: $i > $o] : ? [X: $i] : ((F @ X) = S)).
