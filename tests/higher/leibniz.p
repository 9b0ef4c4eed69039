% Status : Theorem
% What has all the properties of another is equal to it.
thf(goal,conjecture, ! [X: $i,Y: $i] : ((! [P: $i > $o] : ((P @ X) => (P @ Y))) => (Y = X))).
