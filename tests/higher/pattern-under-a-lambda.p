% Status : Theorem
% The law applies only with F as the squaring function, at the type $i.
thf(sum_type,type, sum: !> [A: $tType] : ((A > $i) > $i)).
thf(times_type,type, times: $i > $i > $i).
thf(law,axiom, ! [A: $tType,C: $i,F: A > $i] :
  ((sum @ A @ (^ [X: A] : (times @ C @ (F @ X)))) = (times @ C @ (sum @ A @ F)))).
thf(goal,conjecture, ! [C: $i] : ? [Y: $i] :
  ((sum @ $i @ (^ [X: $i] : (times @ C @ (times @ X @ X)))) = (times @ C @ Y))).
