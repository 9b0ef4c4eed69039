% Status : Theorem
% Sorting a pair by a conditional swap puts it in order.
tff(goal,conjecture, ! [X: $int,Y: $int] :
  $let([a: $int,b: $int], [a,b] := $ite($less(Y,X),[Y,X],[X,Y]), $lesseq(a,b))).
